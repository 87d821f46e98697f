#include "core/models/creatures/evaluation/trace_table.h"

#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/trial/scoring.h"
#include "core/results/table_writer.h"

namespace deme::evolution {
namespace {

using results::Columns;
using results::Row;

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

absl::Status WriteTraceTable(const TrialPlan& plan, results::RowSink& sink) {
  const TrialSetup& setup = plan.groups.front().setup;
  if (plan.creatures.size() > 1) {
    return Refusal(
        "--trace: there are ", plan.creatures.size(),
        " creatures; name the file of one, or choose it with --condition, --replicate or --id");
  }
  if (plan.groups.size() > 1)
    return Refusal("--trace: there are ", plan.groups.size(),
                   " conditions; choose one with --condition");
  if (setup.terrain_count() > 1) {
    return Refusal("--trace: there are ", setup.terrain_count(),
                   " terrains; choose one, as with --set evolution.terrain=flat");
  }
  Trial trial = plan.TrialOf(0, plan.groups.front());
  if (setup.trials_vary()) trial.number = kFirstFreshTrial;
  const voxel::Body& body = trial.genome.body;
  const size_t muscles = body.muscles();
  TraceWatch watch;
  const Tracer write = [&](const Moment& moment) {
    if (moment.step == 0) watch.written = sink.Begin(TraceColumns(moment, body));
    watch.written.Update(sink.Add(TraceRow(moment, muscles).cells()));
  };
  trial.tracer = &write;
  const absl::Status traced = Physics::For(setup)->Play({&trial, 1}, watch).status();
  return watch.written.ok() ? traced : watch.written;
}

}  // namespace deme::evolution
