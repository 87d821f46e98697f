#include "tests/simulation/cluster/toy_model.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "core/math/course_hash.h"
#include "core/math/seal.h"

namespace deme::simulation {
namespace {

// A toy job travels in an evolution's fields.
ToyJob JobOf(const v1::Evolution& settings) {
  return {.last_step = static_cast<int>(settings.generations()),
          .items = static_cast<int>(settings.population()),
          .round_steps = static_cast<int>(settings.migration().interval()),
          .granule = static_cast<int>(settings.tournament()),
          .step_seconds = settings.trial_time(),
          .is_program = settings.map_elites().has_bins(),
          .budget = static_cast<int>(settings.max_steps()),
          .has_finals = settings.noiseless_final(),
          .megabytes = static_cast<int>(settings.elites()),
          .trains = settings.learning().trials() > 0};
}

constexpr int64_t kFinalists = 3;

// 0 without a budget.
int64_t StepCost(const ToyJob& job, int64_t replicate) {
  return job.budget > 0 ? 1 + replicate % 3 : 0;
}

int64_t EndStep(const ToyJob& job, int64_t replicate) {
  const int64_t cost = StepCost(job, replicate);
  return cost == 0 ? job.last_step + 1
                   : std::min<int64_t>(job.last_step + 1, (job.budget + cost - 1) / cost);
}

template <typename Plain>
std::string Pack(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Plain>
Plain Unpack(const std::string& bytes, size_t offset = 0) {
  Plain value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

uint64_t Stir(uint64_t value) { return (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1; }

uint64_t Start(uint64_t seed, int64_t condition, int64_t replicate) {
  return Stir(Stir(Stir(seed) + condition) + replicate);
}

// Item i adds 2i + 1, so all of a round's items add the square of their number.
uint64_t SumOfItems(uint64_t first, uint64_t count) { return (2 * first + count) * count; }

uint64_t Steps(uint64_t value, uint64_t sum_of_items, int64_t steps) {
  for (int64_t step = 0; step < steps; ++step) value = Stir(value + sum_of_items);
  return value;
}

void AddRun(v1::Stretch& stretch, uint64_t value, bool with_state) {
  stretch.mutable_block()->set_runs(stretch.block().runs() + 1);
  stretch.mutable_hashes()->append(Pack(value)).append(CourseHash::kSize - sizeof value, '\0');
  if (with_state) stretch.add_states(Pack(value));
}

v1::Stretch EmptyStretch(const v1::Block& block, int64_t first_step, int64_t end_step) {
  v1::Stretch stretch;
  *stretch.mutable_block() = block;
  stretch.mutable_block()->clear_runs();
  stretch.set_first_step(first_step);
  stretch.set_end_step(end_step);
  return stretch;
}

uint64_t StartOf(const v1::BlockTask& task, int run) {
  if (task.first_step() > 0) return Unpack<uint64_t>(task.states(run));
  return Start(task.seed(), task.block().condition(), task.block().first_replicate() + run);
}

struct ToyPiece {
  uint64_t seed;
  int64_t condition, replicate, first, count, steps, step;
};

class ToySpreadRun final : public SpreadRun {
 public:
  explicit ToySpreadRun(const v1::BlockTask& task)
      : task_(task),
        job_(JobOf(task.model().evolution())),
        value_(StartOf(task, 0)),
        step_(task.first_step()),
        end_step_(EndStep(job_, task.block().first_replicate())) {}

  int64_t BeginRound() override {
    sum_ = 0;
    return in_finals_ ? kFinalists : job_.items;
  }
  v1::PieceTask Cut(int64_t first, int64_t count) override {
    v1::PieceTask piece;
    *piece.mutable_model() = task_.model();
    piece.set_items(
        Pack(ToyPiece{task_.seed(), task_.block().condition(), task_.block().first_replicate(),
                      first, count, RoundSteps(), step_}));
    return piece;
  }
  absl::Status Accept(int64_t /*first*/, int64_t /*count*/, const std::string& result) override {
    if (result.size() != sizeof sum_) return absl::InvalidArgumentError("wrong size");
    sum_ += Unpack<uint64_t>(result);
    return absl::OkStatus();
  }
  void EndRound() override {
    if (std::exchange(in_finals_, false)) {
      value_ += sum_ - SumOfItems(0, kFinalists);
      return;
    }
    value_ = Steps(value_, sum_, RoundSteps());
    step_ += RoundSteps();
    in_finals_ = job_.has_finals && step_ == end_step_;
  }
  int64_t next_step() const override { return step_; }
  bool finished() const override { return step_ == end_step_ && !in_finals_; }
  bool in_finals() const override { return in_finals_; }
  int64_t spent() const override { return step_ * StepCost(job_, task_.block().first_replicate()); }
  absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch) override {
    watch.Pulse();
    if (in_finals_) return absl::InternalError("a run was saved before its finals");
    v1::Stretch stretch = EmptyStretch(task_.block(), task_.first_step(), step_);
    stretch.set_spent(spent());
    AddRun(stretch, value_, /*with_state=*/true);
    task_.set_first_step(step_);
    return stretch;
  }

 private:
  int64_t RoundSteps() const { return std::min<int64_t>(job_.round_steps, end_step_ - step_); }

  v1::BlockTask task_;
  ToyJob job_;
  uint64_t value_;
  int64_t step_;
  int64_t end_step_;
  bool in_finals_ = false;
  uint64_t sum_ = 0;
};

// Only the coordinator's half of a model: simulated workers call `ComputeToy`.
class ToyModel final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& /*settings*/) const override { return absl::OkStatus(); }
  RunShape Shape(const v1::Model& settings, const v1::Record& /*record*/) const override {
    const ToyJob job = JobOf(settings.evolution());
    return {.last_step = job.last_step,
            .counts_steps = job.items > 0,
            .efficient_runs = job.items > 0 && job.items < 16 ? 2 : 1,
            .max_runs = (job.is_program && job.items > 0) || job.budget > 0 || job.megabytes > 0
                            ? 1
                            : 10000,
            .round_items = job.items,
            .round_steps = job.round_steps,
            .granule = job.round_steps > 1 ? 1 : job.granule,
            .budget = job.budget,
            .state_bytes = int64_t{job.megabytes} << 20,
            .item_bytes = (int64_t{job.megabytes} << 20) / std::max(1, job.items),
            .has_long_items = job.trains};
  }
  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& /*task*/,
                                         Watch& /*watch*/) const override {
    return absl::InternalError("the scheduler must not compute blocks");
  }
  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& /*record*/,
                           const v1::Stretch& /*stretch*/) const override {
    if (!settings.evolution().evolve_body()) return absl::InvalidArgumentError("it looks odd");
    return absl::OkStatus();
  }
  absl::StatusOr<std::unique_ptr<SpreadRun>> Spread(const v1::BlockTask& task) const override {
    return std::make_unique<ToySpreadRun>(task);
  }
};

// Its verdict hangs on every run so far, and on their order.
class ToyGauge final : public PrecisionGauge {
 public:
  void Add(const v1::Stretch& stretch) override {
    for (int64_t run = 0; run < stretch.block().runs(); ++run) Add(EndOf(stretch, run));
  }
  void Add(uint64_t end) { value_ = Stir(value_ + end); }
  bool PreciseEnough() const override { return (value_ >> 32) % 3 == 0; }

 private:
  uint64_t value_ = 0;
};

class ToyWorkloadOf final : public Workload {
 public:
  explicit ToyWorkloadOf(v1::Experiment experiment) : experiment_(std::move(experiment)) {}

  const v1::Experiment& experiment() const override { return experiment_; }
  int64_t conditions() const override { return experiment_.conditions_size(); }
  bool runs_programs() const override { return JobOf(experiment_.evolution()).is_program; }
  int64_t TotalProgress() const override {
    const ToyJob job = JobOf(experiment_.evolution());
    return conditions() * experiment_.replicates() *
           (job.budget > 0  ? job.budget
            : job.items > 0 ? job.last_step
                            : 1);
  }
  absl::StatusOr<Condition> Open(int64_t /*index*/) const override {
    Condition condition{.simulator = &model_, .replicates = experiment_.replicates()};
    *condition.settings.mutable_evolution() = experiment_.evolution();
    condition.shape = model_.Shape(condition.settings, experiment_.record());
    if (experiment_.has_stop_when()) condition.gauge = std::make_unique<ToyGauge>();
    return condition;
  }

 private:
  v1::Experiment experiment_;
  ToyModel model_;
};

v1::Stretch AdvanceToy(const v1::BlockTask& task, const ToyJob& job, double speed, bool liar) {
  int64_t runs = task.block().runs();
  const int64_t replicate = task.block().first_replicate();
  int64_t steps = std::min(task.end_step(), EndStep(job, replicate)) - task.first_step();
  if (task.budget_seconds() > 0) {
    const auto affordable = static_cast<int64_t>(task.budget_seconds() * speed / job.step_seconds);
    if (job.items == 0 && task.first_step() == 0)
      runs = std::clamp<int64_t>(affordable / steps, 1, runs);
    steps = std::clamp<int64_t>(affordable / runs, 1, steps);
  }
  v1::Stretch stretch = EmptyStretch(task.block(), task.first_step(), task.first_step() + steps);
  stretch.set_spent(stretch.end_step() * StepCost(job, replicate));
  const bool with_states = job.items > 0 || task.first_step() > 0 || steps <= job.last_step;
  for (int run = 0; run < runs; ++run) {
    AddRun(stretch, Steps(StartOf(task, run), SumOfItems(0, job.items), steps) + (liar ? 1 : 0),
           with_states);
  }
  return stretch;
}

struct ToyHeadway {
  int64_t stints = 0;
  // What liars have added.
  uint64_t error = 0;
};

// Takes the result of the whole piece, and gives that of this attempt.
ToyResult TrainToy(const v1::PieceTask& task, v1::TaskResult whole, double speed, bool liar) {
  constexpr double kStintSeconds = 0.05;
  const auto stints = static_cast<int64_t>(std::ceil(whole.work() / kStintSeconds));
  const double stint_seconds = whole.work() / static_cast<double>(stints) / speed;
  const std::string& state = task.headway().state();
  ToyHeadway headway =
      state.empty() ? ToyHeadway() : Unpack<ToyHeadway>(std::string(WithoutSeal(state).value()));
  const int64_t left = stints - headway.stints;
  int64_t chances = task.headway().chances();
  if (task.budget_seconds() > 0)
    chances = std::max<int64_t>(1, static_cast<int64_t>(task.budget_seconds() / stint_seconds));
  if (chances == 0 || chances >= left) {
    whole.set_piece(Pack(Unpack<uint64_t>(whole.piece()) + headway.error));
    return {whole, static_cast<double>(left) * stint_seconds};
  }
  v1::TaskResult paused;
  paused.mutable_headway()->set_state(
      WithSeal(Pack(ToyHeadway{headway.stints + chances, headway.error + (liar ? 1 : 0)})));
  paused.mutable_headway()->set_chances(chances);
  return {paused, static_cast<double>(chances) * stint_seconds};
}

}  // namespace

v1::Experiment ToyExperiment(const ToyJob& job) {
  v1::Experiment experiment;
  experiment.set_seed(job.seed);
  experiment.set_replicates(job.replicates);
  for (int i = 0; i < job.conditions; ++i) experiment.add_conditions();
  v1::Evolution& settings = *experiment.mutable_evolution();
  settings.set_generations(job.last_step);
  settings.set_population(job.items);
  settings.mutable_migration()->set_interval(job.round_steps);
  settings.set_tournament(job.granule);
  settings.set_trial_time(job.step_seconds);
  settings.set_evolve_body(!job.fails_check);
  settings.set_max_steps(job.budget);
  settings.set_noiseless_final(job.has_finals);
  settings.set_elites(job.megabytes);
  if (job.trains) settings.mutable_learning()->set_trials(1);
  if (job.is_program) settings.mutable_map_elites()->set_bins(1);
  return experiment;
}

bool SearchesProgram(const v1::Experiment& experiment) {
  const ToyJob job = JobOf(experiment.evolution());
  return job.is_program && job.items > 0;
}

absl::StatusOr<std::shared_ptr<const Workload>> ToyWorkload(const v1::Experiment& experiment) {
  return std::make_shared<ToyWorkloadOf>(experiment);
}

std::vector<uint64_t> ExpectedEnds(const v1::Experiment& experiment, int64_t condition) {
  const ToyJob job = JobOf(experiment.evolution());
  std::vector<uint64_t> ends;
  ToyGauge gauge;
  for (int64_t replicate = 0; replicate < experiment.replicates(); ++replicate) {
    ends.push_back(Steps(Start(experiment.seed(), condition, replicate), SumOfItems(0, job.items),
                         EndStep(job, replicate)));
    gauge.Add(ends.back());
    const bool looks = experiment.has_stop_when() && IsLook(experiment.stop_when(), replicate + 1);
    if (looks && gauge.PreciseEnough()) break;
  }
  return ends;
}

int64_t EndStep(const v1::Experiment& experiment, int64_t replicate) {
  return EndStep(JobOf(experiment.evolution()), replicate);
}

uint64_t EndOf(const v1::Stretch& stretch, int64_t run) {
  return Unpack<uint64_t>(stretch.hashes(), run * CourseHash::kSize);
}

ToyJob JobOf(const v1::Task& task) {
  return JobOf((task.has_block() ? task.block().model() : task.piece().model()).evolution());
}

ToyResult ComputeToy(const v1::Task& task, double speed, bool liar) {
  const ToyJob job = JobOf(task);
  v1::TaskResult result;
  if (task.has_block()) {
    const v1::Stretch& stretch = *result.mutable_stretch() =
        AdvanceToy(task.block(), job, speed, liar);
    const int64_t steps = stretch.block().runs() * (stretch.end_step() - stretch.first_step());
    result.set_work(job.step_seconds * static_cast<double>(steps));
  } else {
    const auto piece = Unpack<ToyPiece>(task.piece().items());
    result.set_piece(Pack(SumOfItems(piece.first, piece.count) + (liar ? 1 : 0)));
    result.set_work(job.step_seconds * static_cast<double>(piece.steps * piece.count) / job.items);
    if (job.trains && task.piece().has_headway())
      return TrainToy(task.piece(), result, speed, liar);
  }
  return {result, result.work() / speed};
}

int64_t TrialsBegunBy(const v1::Task& task) {
  if (!task.has_piece() || Unpack<ToyPiece>(task.piece().items()).first > 0) return 0;
  const ToyJob job = JobOf(task.piece().model().evolution());
  return job.round_steps == 1 ? job.items : 0;
}

TaskIdentity IdentityOf(const v1::Task& task) {
  if (task.has_block()) {
    return {task.block().seed(), task.block().block()};
  }
  const auto piece = Unpack<ToyPiece>(task.piece().items());
  TaskIdentity identity{
      .seed = piece.seed, .step = piece.step, .first_item = piece.first, .items = piece.count};
  identity.block.set_condition(piece.condition);
  identity.block.set_first_replicate(piece.replicate);
  identity.block.set_runs(1);
  return identity;
}

}  // namespace deme::simulation
