#include "tests/walk/model/model.h"

#include <array>
#include <bit>
#include <vector>

#include "core/experiment/model_schema.h"
#include "core/math/course_hash.h"
#include "core/math/random.h"
#include "core/plain/record.h"
#include "core/plain/reporting.h"
#include "core/stats/estimate.h"
#include "walk.pb.h"

namespace deme {
namespace {

// Keeps a stretch's record at 2 MB.
constexpr int64_t kMaxValues = 1 << 18;

// All that a run needs to carry on. It has no padding, so its bytes are its saved state.
struct Walker {
  int64_t net_steps = 0;
  // The step at which it first came back to the start; 0 until then.
  int64_t first_return = 0;
  CourseHash hash;

  void Step(const v1::Walk& walk, RunSeed seed, int64_t step) {
    if (step > 0) net_steps += Random(seed, 0, step).Chance(walk.up()) ? 1 : -1;
    if (net_steps == 0 && first_return == 0) first_return = step;
    hash.Add(std::array{Position(walk)});
  }
  double Position(const v1::Walk& walk) const {
    return static_cast<double>(net_steps) * walk.stride();
  }
};
using SavedWalker = std::array<char, sizeof(Walker)>;

// In the order in which `Finish` gives their values.
std::vector<Measure> Measures(const v1::Model& /*settings*/) {
  return {PlainMeasure("position"), PlainMeasure("ahead", Measure::Kind::kChance),
          PlainMeasure("first_return")};
}

void Finish(const v1::Walk& walk, const Walker& walker, int run, v1::Stretch& stretch) {
  v1::PlainRecord::Run& record = *stretch.mutable_plain()->mutable_runs(run);
  record.add_measures(walker.Position(walk));
  record.add_measures(walker.net_steps > 0 ? 1 : 0);
  record.add_measures(walker.first_return > 0 ? static_cast<double>(walker.first_return)
                                              : stats::kMissing);
  stretch.mutable_hashes()->append(walker.hash.bytes());
  stretch.add_states(std::bit_cast<SavedWalker>(walker).data(), sizeof(Walker));
}

absl::StatusOr<std::vector<Walker>> WalkersOf(const v1::BlockTask& task) {
  std::vector<Walker> walkers(task.block().runs());
  for (int run = 0; task.first_step() > 0 && run < std::ssize(walkers); ++run) {
    if (run >= task.states_size() || task.states(run).size() != sizeof(Walker)) {
      return absl::InvalidArgumentError("the task lacks a saved state for each of its runs");
    }
    SavedWalker saved{};
    task.states(run).copy(saved.data(), saved.size());
    walkers[run] = std::bit_cast<Walker>(saved);
  }
  return walkers;
}

class WalkSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& /*settings*/) const override { return absl::OkStatus(); }

  RunShape Shape(const v1::Model& settings, const v1::Record& /*record*/) const override {
    return {.last_step = settings.GetExtension(v1::walk_settings).steps(), .max_runs = 1000};
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    const v1::Walk& walk = task.model().GetExtension(v1::walk_settings);
    DEME_ASSIGN_OR_RETURN(std::vector<Walker> walkers, WalkersOf(task));
    const int runs = static_cast<int>(walkers.size());
    v1::TaskResult result;
    v1::Stretch& stretch = *result.mutable_stretch();
    *stretch.mutable_block() = task.block();
    stretch.set_first_step(task.first_step());
    v1::PlainRecord& record = *stretch.mutable_plain();
    for (const Measure& measure : Measures(task.model())) record.add_measure_names(measure.name);
    record.add_series_names("position");
    for (int run = 0; run < runs; ++run) record.add_runs()->add_series();

    bool is_last = false;
    for (int64_t step = task.first_step(); !is_last; ++step) {
      if (!watch.Pulse()) return absl::CancelledError("the task is no longer wanted");
      const bool is_full = int64_t{runs} * record.runs(0).series(0).values_size() >= kMaxValues;
      is_last = step + 1 >= task.end_step() ||
                (task.budget_seconds() > 0 && (is_full || watch.BudgetSpent()));
      for (int run = 0; run < runs; ++run) {
        const auto replicate = static_cast<uint64_t>(task.block().first_replicate() + run);
        walkers[run].Step(walk, {task.seed(), replicate}, step);
        if (is_last || step % task.record().every() == 0) {
          record.mutable_runs(run)->mutable_series(0)->add_values(walkers[run].Position(walk));
        }
      }
      stretch.set_end_step(step + 1);
    }
    for (int run = 0; run < runs; ++run) Finish(walk, walkers[run], run, stretch);
    if (stretch.end_step() > walk.steps()) watch.AddDone(runs);
    result.set_work(static_cast<double>(runs * (stretch.end_step() - task.first_step())));
    return result;
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    return CheckPlainRecord(Measures(settings), record, stretch);
  }
};

std::vector<Proof> Proofs() {
  Proof proof{.engine = "walk", .golden_hash = "536d286e2934a8d1cc42a3b09732cc13"};
  proof.settings.set_version(1);
  proof.settings.MutableExtension(v1::walk_settings);
  return {proof};
}

}  // namespace

const Model& WalkModel() {
  static const WalkSimulator simulator;
  static const ModelSchema schema("steps");
  static const Model model = {.name = "walk",
                              .settings_type = v1::Walk::descriptor(),
                              .simulator = simulator,
                              .proofs = Proofs,
                              .measures = Measures,
                              .schema = schema,
                              .reporting = PlainReporting()};
  return model;
}

}  // namespace deme
