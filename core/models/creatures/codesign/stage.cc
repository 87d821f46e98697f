#include "core/models/creatures/codesign/stage.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "core/models/creatures/gym/laws.h"

namespace deme::codesign {
namespace {

// A robot at rest trembles on the ground. After a wait of this many steps or up to twice as many,
// it is as it would be after any longer one.
constexpr int kSettlingSteps = 16;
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

// How far the task's load is from its place, or soon would be if nothing stopped it. It is 0 for
// one that has only settled, and where there is none.
double ReachIn(const gym::Episode& episode, std::string_view load) {
  constexpr double kSettling = 0.25 * gym::kVoxel;
  constexpr double kSoon = 30 * gym::kStepSeconds;
  const gym::Mesh& mesh = episode.mesh();
  const auto part = std::ranges::find(mesh.parts, load, &gym::Part::name);
  if (load.empty() || part == mesh.parts.end()) return 0;
  const auto mean = [&](const std::vector<gym::Vector>& all) { return Mean(part->points.of(all)); };
  const gym::Vector way = mean(episode.state().positions) - mean(mesh.start);
  if (Length(way) < kSettling) return 0;
  return ppo::Bounded(Length(way + kSoon * mean(episode.state().velocities)));
}

}  // namespace

Stage::Stage(evolution::Learner& learner, evolution::Physics& physics, Watch& watch)
    : learner_(learner),
      physics_(physics),
      watch_(watch),
      scene_(*physics.setup().scene),
      layout_(physics.setup().layout().policy()),
      policy_(ppo::Policy::In(layout_, learner.trial.genome.weights)) {}

// Its number is none of the run's own trials', whose low half is small.
gym::Start Stage::NewStart() {
  return {.seed = learner_.trial.seed,
          .trial = uint64_t{learner_.random.Bits()} << 32 | uint64_t{1} << 31,
          .nudge = evolution::kNudge * gym::kVoxel};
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
    is_cancelled_ = is_cancelled_ || !watch_.Pulse();
    pilot.Act(actions);
    episode_.Step(actions);
    ++learner_.steps;
    if (now.deepest_penetration > gym::kDeepPenetration) break;
    if (now.steps > routine.wait)
      curve.Add(ppo::Bounded(now.score), ReachIn(episode_, scene_.task().load()));
  } while (!now.over() && !is_cancelled_ && (now.steps < routine.wait || goes_on(actions)));
  if (curve.steps() == 0) curve.Add(std::min(0.0, ppo::Bounded(now.score)));
  if (now.ended()) curve.Hold();
}

Curve Stage::Rehearse(const Design& design, Aim aim, const Curve* rival) {
  ppo::Routine routine = design.routine;
  routine.wait = std::min<int>(
      routine.wait, kSettlingSteps + static_cast<int>(learner_.random.Below(kSettlingSteps)));
  episode_.Reset(scene_, design.body, NewStart());
  Curve curve;
  Patience patience;
  Play(routine, std::vector(episode_.muscles(), ppo::kRestingAction), curve, [&](auto /*actions*/) {
    return curve.steps() == 0 || (patience.Lasts(curve.best(aim)) &&
                                  (rival == nullptr || !IsFarBehind(curve, *rival, aim)));
  });
  return curve;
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
    if (curve.steps() == 0) return true;
    if (curve.steps() % steps_between_moments() == 0)
      trunk.moments.push_back({episode_.Save(), {actions.begin(), actions.end()}});
    return patience.Lasts(curve.best(Aim::kPeak)) || curve.last() > bar;
  });
  const gym::Outcome& outcome = episode_.outcome();
  if (outcome.over() && outcome.deepest_penetration <= gym::kDeepPenetration)
    trunk.score = curve.last();
}

Trunk Stage::Plant(const Design& design, bool is_nudged) {
  Trunk trunk = {.start = is_nudged ? NewStart() : gym::Start{learner_.trial.seed},
                 .routine = design.routine};
  episode_.Reset(scene_, design.body, trunk.start);
  const std::vector actions(episode_.muscles(), ppo::kRestingAction);
  for (int step = 0; step < design.routine.wait && !episode_.outcome().over() && !is_cancelled_;
       ++step, ++learner_.steps) {
    is_cancelled_ = !watch_.Pulse();
    episode_.Step(actions);
  }
  trunk.moments = {{episode_.Save(), actions}};
  Grow(trunk, -HUGE_VAL);
  return trunk;
}

Trunk Stage::Branch(const Trunk& trunk, const Design& design) {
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
  Grow(branch, trunk.score);
  return branch;
}

Tally Appraise(double bar, int most, const std::function<double()>& play) {
  Tally tally;
  do {
    tally.Add(play());
  } while (tally.count < most && tally.Assured() > bar && !IsSteady(tally));
  return tally;
}

}  // namespace deme::codesign
