#include "core/models/creatures/results/trace_table.h"

#include <vector>

#include "core/models/creatures/evolution/scoring.h"
#include "core/results/table_writer.h"

namespace deme::results {
namespace {

using evolution::Moment;

Columns TraceColumns(const Moment& start, const voxel::Body& body) {
  Columns columns = {"step", "time", "reward", "score", "centre_x", "centre_y"};
  for (int cell = 0; cell < body.size(); ++cell) {
    if (IsMuscle(body.cells[cell]))
      columns.push_back(absl::StrCat("command_", cell / body.width, "_", cell % body.width));
  }
  for (const auto& [prefix, points] :
       {std::pair("", &start.robot), std::pair("load_", &start.load)}) {
    for (size_t point = 0; point < points->size(); ++point) {
      for (const char* name : {"x_", "y_", "vx_", "vy_", "contact_"})
        columns.push_back(absl::StrCat(prefix, name, point));
    }
  }
  return columns;
}

Row TraceRow(const Moment& moment, size_t muscles) {
  double x = 0;
  double y = 0;
  for (const Moment::Point& point : moment.robot) {
    x += point.x;
    y += point.y;
  }
  const auto count = static_cast<double>(moment.robot.size());
  Row row;
  row.Put(moment.step, moment.time, moment.reward, moment.score, x / count, y / count);
  for (const double command : moment.commands) row.Put(command);
  row.Resize(row.cells().size() + muscles - moment.commands.size());
  for (const auto* points : {&moment.robot, &moment.load}) {
    for (const Moment::Point& point : *points)
      row.Put(point.x, point.y, point.vx, point.vy, point.in_contact ? 1 : 0);
  }
  return row;
}

// Stops the trial once the sink has failed.
class TraceWatch final : public Watch {
 public:
  bool Pulse() override { return written.ok(); }

  absl::Status written;
};

}  // namespace

absl::Status WriteTrialTrace(const v1::Evolution& settings, evolution::Trial trial, RowSink& sink) {
  DEME_ASSIGN_OR_RETURN(const auto physics, evolution::Physics::For(settings));
  if (evolution::TrialsVary(settings)) trial.number = evolution::kFirstFreshTrial;
  const voxel::Body& body = trial.genome.body;
  const size_t muscles = std::ranges::count_if(body.cells, voxel::IsMuscle);
  TraceWatch watch;
  const auto write = [&](const Moment& moment) {
    if (moment.step == 0) watch.written = sink.Begin(TraceColumns(moment, body));
    watch.written.Update(sink.Add(TraceRow(moment, muscles).cells()));
  };
  const absl::Status traced = physics->Trace(trial, write, watch);
  return watch.written.ok() ? traced : watch.written;
}

}  // namespace deme::results
