#include "core/models/ecosystem/runs/advance.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "core/math/float_mode.h"
#include "core/models/ecosystem/runs/conversions.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/models/ecosystem/runs/recorder.h"
#include "core/models/ecosystem/simulation/checkpoint.h"
#include "core/models/ecosystem/simulation/event_engine.h"
#include "core/models/ecosystem/simulation/simulation.h"

namespace deme {
namespace {

static_assert(std::numeric_limits<uint64_t>::max() / kMaxEcosystemRuns >
              uint64_t{ecosystem::kMaxCreatures} * ecosystem::kMaxCreatures);

// The cost of a day or a row apart from its creatures, in creature-days.
constexpr double kWorkPerDay = 10;
constexpr double kWorkPerCell = 0.1;
// Quiet days take no time, so a budget alone would not keep a stretch small.
// Each reader of a long run holds two stretches.
constexpr size_t kMaxCellsOfRun = 1 << 16;
constexpr size_t kMaxCellsOfBlock = 1 << 18;

class BlockAdvance {
 public:
  BlockAdvance(const v1::BlockTask& task, const ecosystem::Rules& rules, Watch& watch)
      : task_(task),
        rules_(rules),
        watch_(watch),
        simulation_(rules, engine_),
        with_speeds_(HasHeritableSpeed(task.model().ecosystem())),
        every_(task.record().every()) {
    *stretch().mutable_block() = task.block();
    stretch().mutable_block()->set_runs(0);
    stretch().set_first_step(task.first_step());
  }

  // One run after another.
  absl::StatusOr<v1::TaskResult> FromSeeds() {
    RecordedRun run;
    for (int64_t i = 0; i < task_.block().runs(); ++i) {
      if (!watch_.Pulse()) return StatusOf(ecosystem::DayEnd::kCancelled, 0);
      run.world = simulation_.Start(SeedOf(i));
      run.cells.clear();
      run.Record(simulation_.tallies(), with_speeds_);

      // A later run is all or nothing. Past the budget it may go on while it has cost less than
      // those before it, so that little is thrown away and the overshoot stays bounded.
      const double earlier_work = result_.work();
      const absl::Status status = Advance({&run, 1}, [&] {
        return (i == 0 && IsFull(run.cells.size(), 1)) ||
               (result_.work() >= 2 * earlier_work && watch_.BudgetSpent());
      });
      if (absl::IsCancelled(status)) return status;
      const bool whole = status.ok() && run.world.day + 1 == task_.end_step();
      if (i > 0 && !whole) {
        result_.set_work(earlier_work);
        break;
      }
      if (!status.ok()) return Failure(status);
      Keep(run);
      if (!whole || watch_.BudgetSpent()) break;
    }
    return std::move(result_);
  }

  // All runs in lockstep.
  absl::StatusOr<v1::TaskResult> FromStates() {
    if (task_.states_size() != task_.block().runs()) {
      return absl::InvalidArgumentError("the task lacks a saved state for each of its runs");
    }
    std::vector<RecordedRun> runs(task_.states_size());
    for (int i = 0; i < task_.states_size(); ++i) {
      DEME_ASSIGN_OR_RETURN(runs[i].world, Load(i));
    }
    const absl::Status status = Advance(
        runs, [&] { return IsFull(runs[0].cells.size(), runs.size()) || watch_.BudgetSpent(); });
    if (absl::IsOutOfRange(status) && runs.size() == 1) return Failure(status);
    DEME_RETURN_IF_ERROR(status);
    for (const RecordedRun& run : runs) Keep(run);
    return std::move(result_);
  }

 private:
  v1::Stretch& stretch() { return *result_.mutable_stretch(); }

  RunSeed SeedOf(int64_t run) const {
    return {task_.seed(), static_cast<uint64_t>(task_.block().first_replicate() + run)};
  }

  bool IsFull(size_t cells_of_run, size_t runs) const {
    return task_.budget_seconds() > 0 &&
           (cells_of_run >= kMaxCellsOfRun || cells_of_run * runs >= kMaxCellsOfBlock);
  }

  absl::StatusOr<ecosystem::World> Load(int run) const {
    std::optional<ecosystem::World> world = ecosystem::LoadWorld(rules_, task_.states(run));
    const RunSeed seed = SeedOf(run);
    if (world && world->day + 1 == task_.first_step() && world->seed.seed == seed.seed &&
        world->seed.replicate == seed.replicate) {
      return *std::move(world);
    }
    return absl::InvalidArgumentError(absl::StrCat("the saved state of replicate ", seed.replicate,
                                                   " is damaged, or is not that of its day ",
                                                   task_.first_step() - 1));
  }

  // Takes runs that stand at the same day to the task's end, or until `should_stop`, which is asked
  // between days. The last day always gets a row.
  template <typename ShouldStop>
  absl::Status Advance(std::span<RecordedRun> runs, ShouldStop should_stop) {
    const int64_t last_day = task_.end_step() - 1;
    for (int64_t day = runs[0].world.day; day < last_day;) {
      const bool stops = day >= task_.first_step() && should_stop();
      if (stops && day % every_ == 0) break;
      // Whether a day gets a row is decided before it is played, so stopping may take one more.
      day = stops ? day + 1 : NextStop(runs, last_day);
      const bool recorded = stops || day % every_ == 0 || day == last_day;
      for (RecordedRun& run : runs) DEME_RETURN_IF_ERROR(AdvanceOne(run, day, recorded));
      if (stops) break;
    }
    return absl::OkStatus();
  }

  // The next day that has creatures or a row.
  int64_t NextStop(std::span<const RecordedRun> runs, int64_t last_day) const {
    int64_t day = std::min((runs[0].world.day / every_ + 1) * every_, last_day);
    for (const RecordedRun& run : runs) day = std::min(day, simulation_.NextBusyDay(run.world));
    return day;
  }

  absl::Status AdvanceOne(RecordedRun& run, int64_t day, bool recorded) {
    const ecosystem::DayEnd end = simulation_.AdvanceTo(day, run.world, watch_);
    if (end != ecosystem::DayEnd::kFinished) return StatusOf(end, day);
    double foragers = 0;
    for (const ecosystem::DayTally& tally : simulation_.tallies()) foragers += tally.foragers;
    if (foragers > 0) result_.set_work(result_.work() + foragers + kWorkPerDay);
    if (recorded) run.Record(simulation_.tallies(), with_speeds_);
    return absl::OkStatus();
  }

  void Keep(const RecordedRun& run) {
    const bool series = task_.record().series();
    const bool finished = run.world.day == task_.model().ecosystem().days();
    stretch().mutable_block()->set_runs(stretch().block().runs() + 1);
    stretch().set_end_step(run.world.day + 1);
    stretch().mutable_hashes()->append(ecosystem::HashOfCourse(run.world).bytes());
    AppendRun(run, series, with_speeds_, *stretch().mutable_ecosystem());
    if (rules_.calendar.removes()) AppendRemovals(run, series, *stretch().mutable_ecosystem());
    if (!finished || series || task_.first_step() > 0) {
      stretch().add_states(ecosystem::SaveWorld(rules_, run.world));
    }
    result_.set_work(result_.work() + kWorkPerDay +
                     kWorkPerCell * static_cast<double>(run.cells.size()));
    if (finished) watch_.AddDone(1);
  }

  // Of the block's first run.
  v1::TaskResult Failure(const absl::Status& cause) {
    stretch().mutable_block()->set_runs(1);
    stretch().set_end_step(task_.first_step());
    stretch().set_failure(MessageOf(cause));
    return std::move(result_);
  }

  const v1::BlockTask& task_;
  const ecosystem::Rules& rules_;
  Watch& watch_;
  ecosystem::EventEngine engine_;
  ecosystem::Simulation simulation_;
  bool with_speeds_;
  int64_t every_;
  v1::TaskResult result_;
};

}  // namespace

absl::StatusOr<v1::TaskResult> AdvanceEcosystem(const v1::BlockTask& task, Watch& watch) {
  const StandardFloatMode float_mode;
  const v1::Ecosystem& settings = task.model().ecosystem();
  const int64_t runs = task.block().runs();
  if (runs < 1 || runs > kMaxEcosystemRuns || task.first_step() < 0 ||
      task.end_step() <= task.first_step() || task.end_step() - 1 > settings.days() ||
      task.record().every() == 0) {
    return absl::InvalidArgumentError("the task's runs or days are out of range");
  }
  DEME_ASSIGN_OR_RETURN(const ecosystem::Rules rules, RulesOf(settings));
  BlockAdvance advance(task, rules, watch);
  return task.first_step() == 0 ? advance.FromSeeds() : advance.FromStates();
}

}  // namespace deme
