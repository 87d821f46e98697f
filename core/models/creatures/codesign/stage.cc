#include "core/models/creatures/codesign/stage.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "core/models/creatures/gym/laws.h"

namespace deme::codesign {
namespace {

// Where a failure costs more than a collapse, a search would settle for bodies that fold at once.
constexpr double kExtraCostOfCollapse = 3;
// The share of a score that counts as a change.
constexpr double kLeastChange = 0.02;

// Whether a score has risen within the last hundred steps.
class Patience {
 public:
  bool Lasts(double best) {
    constexpr int kSteps = 100;
    if (best <= mark_ + kLeastChange * std::abs(mark_)) return ++idle_steps_ < kSteps;
    mark_ = best;
    idle_steps_ = 0;
    return true;
  }

 private:
  double mark_ = -ppo::kLargestSignal;
  int idle_steps_ = 0;
};

// Whether the rival had got further in about half the time.
bool IsFarBehind(const Curve& curve, const Curve& rival, Aim aim) {
  constexpr size_t kGrace = 50;
  if (curve.steps() < kGrace) return false;
  const double bar = rival.BestBy(10 + (curve.steps() - kGrace) * 3 / 5, aim);
  return curve.best(aim) < bar - kLeastChange * std::abs(bar);
}

// The first step at which they may differ.
size_t PartingOf(const ppo::Routine& one, const ppo::Routine& other) {
  const auto [in_one, in_other] = std::ranges::mismatch(one.acts, other.acts);
  return std::min(in_one == one.acts.end() ? INT_MAX : in_one->begin,
                  in_other == other.acts.end() ? INT_MAX : in_other->begin);
}

// The mean of a vector of each of the load's points, or 0 where there is no load.
gym::Vector OfLoad(const std::vector<gym::Vector>& vectors, const gym::Mesh& mesh,
                   std::string_view load) {
  const auto part = std::ranges::find(mesh.parts, load, &gym::Part::name);
  return load.empty() || part == mesh.parts.end() ? gym::Vector() : Mean(part->points.of(vectors));
}

// How far the task's load is from its place, or soon would be if nothing stopped it. It is 0 for
// one that has only settled.
double ReachIn(const gym::Episode& episode, std::string_view load) {
  constexpr double kSettling = 0.25 * gym::kVoxel;
  constexpr double kSoon = 30 * gym::kStepSeconds;
  const auto mean = [&](const auto& vectors) { return OfLoad(vectors, episode.mesh(), load); };
  const gym::Vector way = mean(episode.state().positions) - mean(episode.mesh().start);
  if (Length(way) < kSettling) return 0;
  return ppo::Bounded(Length(way + kSoon * mean(episode.state().velocities)));
}

bool IsLoadMoving(const gym::Episode& episode, std::string_view load) {
  constexpr double kTremble = 0.02 * gym::kVoxel / gym::kStepSeconds;
  return Length(OfLoad(episode.state().velocities, episode.mesh(), load)) > kTremble;
}

bool HasSunk(const gym::Episode& episode) {
  return episode.outcome().deepest_penetration > gym::kDeepPenetration;
}

bool IsValid(const gym::Episode& episode) {
  return episode.fault().empty() && episode.outcome().ending != gym::Ending::kDiverged;
}

// Whether the score has hardly changed since well after that step.
bool HasSettledSince(size_t step, const Curve& curve) {
  constexpr size_t kSteps = 40;
  if (curve.steps() < step + 2 * kSteps) return false;
  for (size_t back = 1; back <= kSteps; ++back) {
    const double change = curve.ScoreAt(curve.steps() - back) - curve.last();
    if (std::abs(change) > kLeastChange / 20 * std::abs(curve.last())) return false;
  }
  return true;
}

}  // namespace

Stage::Stage(evolution::Learner& learner, evolution::Physics& physics, Watch& watch)
    : learner_(learner),
      physics_(physics),
      watch_(watch),
      scene_(*physics.setup().scene),
      layout_(physics.setup().layout().policy()),
      policy_(ppo::Policy::In(layout_, learner.trial.genome.weights)),
      allowance_(scene_) {}

// Its number is none of the run's own trials', whose low half is small.
gym::Start Stage::NewStart() {
  return {.seed = learner_.trial.seed,
          .trial = uint64_t{learner_.random.Bits()} << 32 | uint64_t{1} << 31,
          .nudge = evolution::kNudge * gym::kVoxel};
}

void Stage::Begin(const gym::Grid& body, const gym::Start& start) {
  episode_.Reset(scene_, body, start);
  cost_ = allowance_.CostOf(body);
  constexpr double kCostOfReset = 12;
  spent_ += kCostOfReset;
}

void Stage::Step(std::span<const double> actions) {
  is_cancelled_ = is_cancelled_ || !watch_.Pulse();
  episode_.Step(actions);
  ++learner_.steps;
  spent_ += cost_;
}

int Stage::RestUntil(int step) {
  const std::vector actions(episode_.muscles(), ppo::kRestingAction);
  const gym::Outcome& now = episode_.outcome();
  while (now.steps < step && !now.over() && !is_cancelled_) Step(actions);
  return now.steps;
}

ppo::Routine Stage::BeginAfterShortWait(const Design& design) {
  Begin(design.body, NewStart());
  const int enough = kSettlingSteps + static_cast<int>(learner_.random.Below(kSettlingSteps));
  int wait = RestUntil(std::min(design.routine.wait, enough));
  if (IsLoadMoving(episode_, scene_.task().load())) wait = RestUntil(design.routine.wait);
  return {wait, design.routine.acts};
}

void Stage::Play(const ppo::Routine& routine, std::vector<double> actions, Curve& curve,
                 const std::function<bool(std::span<const double>)>& goes_on) {
  ppo::Policy policy = policy_;
  policy.routine = routine;
  ppo::Pilot pilot(layout_, std::move(policy), scene_.task(), episode_);
  pilot.CarryOn(actions);
  const gym::Outcome& now = episode_.outcome();
  ++learner_.trials;
  do {
    pilot.Act(actions);
    Step(actions);
    if (HasSunk(episode_)) break;
    const double cost = now.ending == gym::Ending::kCollapsed ? kExtraCostOfCollapse : 0;
    curve.Add(ppo::Bounded(now.score) - cost, ReachIn(episode_, scene_.task().load()));
  } while (!now.over() && !is_cancelled_ && goes_on(actions));
  if (curve.steps() == 0) curve.Add(std::min(0.0, ppo::Bounded(now.score)));
  if (now.ended() && now.ending != gym::Ending::kCollapsed) curve.Hold();
}

Curve Stage::Rehearse(const Design& design, Aim aim, const Curve* rival) {
  const ppo::Routine routine = BeginAfterShortWait(design);
  Curve curve;
  Patience patience;
  Play(routine, std::vector(episode_.muscles(), ppo::kRestingAction), curve, [&](auto /*actions*/) {
    return patience.Lasts(curve.best(aim)) &&
           (rival == nullptr || !IsFarBehind(curve, *rival, aim));
  });
  return curve;
}

double Stage::Audition(const Design& design, double bar) {
  if (physics_.setup().has_noise()) return Perform(design);
  Begin(design.body, NewStart());
  RestUntil(design.routine.wait);
  const double score = PlayOut(design.routine, episode_steps(), bar);
  // What it loses after sinking in still counts.
  return HasSunk(episode_) && score > bar ? Perform(design) : score;
}

double Stage::Sketch(const Design& design, double bar) {
  return PlayOut(BeginAfterShortWait(design), episode_steps() - design.routine.wait, bar);
}

double Stage::PlayOut(const ppo::Routine& routine, int steps, double bar) {
  const bool rests = !has_network() && EndsAtRest(routine);
  Curve curve;
  Patience patience;
  Play(routine, std::vector(episode_.muscles(), ppo::kRestingAction), curve, [&](auto /*actions*/) {
    return std::cmp_less(curve.steps(), steps) &&
           !(rests && HasSettledSince(routine.acts.back().begin, curve)) &&
           (patience.Lasts(curve.best(Aim::kPeak)) || curve.best(Aim::kPeak) > bar);
  });
  return IsValid(episode_) ? curve.last() : -ppo::kLargestSignal;
}

double Stage::Perform(const Design& design) {
  using enum evolution::Disturbance;
  const evolution::Trial trial = {.genome = WithDesign(learner_.trial.genome, design, layout_),
                                  .seed = learner_.trial.seed,
                                  .number = NewStart().trial,
                                  .disturbance = physics_.setup().has_noise() ? kNoise : kCheck};
  const auto results = physics_.Play({&trial, 1}, watch_);
  is_cancelled_ = is_cancelled_ || !results.ok();
  if (is_cancelled_) return 0;
  const evolution::TrialResult& result = results->front();
  ++learner_.trials;
  learner_.steps += result.steps;
  cost_ = allowance_.CostOf(design.body);
  spent_ += cost_ * static_cast<double>(result.steps);
  if (!result.valid()) return -ppo::kLargestSignal;
  return ppo::Bounded(result.fitness) -
         (result.episode->ending == gym::Ending::kCollapsed.name ? kExtraCostOfCollapse : 0);
}

// Each moment is at a decision, so a network needs nothing from before it but the last actions.
size_t Stage::steps_between_moments() const {
  constexpr size_t kAbout = 16;
  return (kAbout / policy_.action_repeat + 1) * policy_.action_repeat;
}

void Stage::Grow(Trunk& trunk, double bar) {
  Curve& curve = trunk.curve;
  Patience patience;
  Play(trunk.routine, trunk.moments.back().actions, curve, [&](std::span<const double> actions) {
    if (curve.steps() % steps_between_moments() == 0)
      trunk.moments.push_back({episode_.Save(), {actions.begin(), actions.end()}});
    return patience.Lasts(curve.best(Aim::kPeak)) || curve.last() > bar;
  });
  if (episode_.outcome().over() && !HasSunk(episode_) && IsValid(episode_))
    trunk.score = curve.last();
}

Trunk Stage::Plant(const Design& design, bool is_nudged, double bar) {
  Trunk trunk = {.start = is_nudged ? NewStart() : gym::Start{learner_.trial.seed},
                 .routine = design.routine};
  Begin(design.body, trunk.start);
  RestUntil(design.routine.wait);
  trunk.moments = {{episode_.Save(), std::vector(episode_.muscles(), ppo::kRestingAction)}};
  Grow(trunk, bar);
  return trunk;
}

Trunk Stage::Branch(const Trunk& trunk, const Design& design, double bar) {
  const size_t shared = std::min(PartingOf(trunk.routine, design.routine) / steps_between_moments(),
                                 trunk.moments.size() - 1);
  Trunk branch = {.start = trunk.start,
                  .routine = design.routine,
                  .curve = trunk.curve,
                  .moments = {trunk.moments.begin(),
                              trunk.moments.begin() + static_cast<ptrdiff_t>(shared) + 1}};
  branch.curve.CutTo(shared * steps_between_moments());
  // It is the episode's own, and so fits.
  episode_.Restore(scene_, design.body, trunk.start, branch.moments.back().episode);
  Grow(branch, bar);
  return branch;
}

Tally Appraise(const Stage& stage, double bar, int most, const std::function<double()>& play) {
  Tally tally;
  do {
    tally.Add(play());
  } while (tally.count < (stage.Has(0) ? most : most / 2) && tally.Assured() > bar);
  return tally;
}

}  // namespace deme::codesign
