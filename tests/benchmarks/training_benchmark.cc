// Training against the bare engine, which plays the very same episodes from the recorded actions.
// They take turns update by update, so that a change of load touches both.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <ctime>
#include <deque>

#include "core/models/creatures/ppo/training.h"

namespace deme::ppo {
namespace {

// Takes a training's steps again, one episode after another, and observes nothing.
class BareEngine {
 public:
  BareEngine(const Course& course, const Layout& layout)
      : course_(course), cells_(layout.cells()), episodes_(course.settings.n_envs) {
    for (gym::Episode& episode : episodes_) Start(episode, begun_++);
    wiring_.emplace(layout, course.scene->task(), episodes_[0].mesh(), false, course.routine);
  }

  void Follow(const Rollout& rollout) {
    std::vector<uint64_t> next_trials;
    for (const Decision& decision : rollout.decisions) {
      next_trials.push_back(decision.sequel == Sequel::kGoesOn ? 0 : begun_++);
    }
    std::vector<double> actions(course_.body.muscles());
    for (size_t first = 0; first < episodes_.size(); ++first) {
      gym::Episode& episode = episodes_[first];
      for (size_t i = first; i < next_trials.size(); i += episodes_.size()) {
        wiring_->Drive(episode, {&rollout.actions[i * cells_], cells_}, actions);
        for (int held = 0; held < course_.settings.action_repeat; ++held) episode.Step(actions);
        if (next_trials[i] != 0) Start(episode, next_trials[i]);
      }
    }
  }

 private:
  void Start(gym::Episode& episode, uint64_t trial) {
    episode.Reset(*course_.scene, course_.body,
                  {.seed = course_.seed,
                   .trial = trial,
                   .nudge = course_.settings.start_noise * gym::kVoxel});
  }

  const Course& course_;
  size_t cells_;
  std::deque<gym::Episode> episodes_;
  std::optional<Wiring> wiring_;
  uint64_t begun_ = 0;
};

void TrainWalker(benchmark::State& state, const Settings& settings, bool at_most_avx2) {
  hwy::SetSupportedTargetsForTest(0);
  // Highway gives wider instruction sets lower bits.
  if (at_most_avx2) hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_AVX2 - 1));
  const gym::Scene scene(*gym::FindTask("Walker-v0"));
  const Course course = {settings, &scene, gym::Grid::FromDigits("33333|33333|33033|33033|33033")};
  Training training(course);
  BareEngine engine(course, training.agent().layout);
  Watch never;
  double training_ticks = 0;
  double engine_ticks = 0;
  for (auto _ : state) {
    while (training.steps() < 100'000) {
      const std::clock_t start = std::clock();
      training.Train(training.steps() + 1, never);
      const std::clock_t middle = std::clock();
      engine.Follow(training.rollout());
      training_ticks += static_cast<double>(middle - start);
      engine_ticks += static_cast<double>(std::clock() - middle);
    }
  }
  state.counters["steps_per_second"] =
      static_cast<double>(training.steps()) * CLOCKS_PER_SEC / training_ticks;
  state.counters["share_of_engine"] = engine_ticks / training_ticks;
}
BENCHMARK_CAPTURE(TrainWalker, defaults, Settings{}, false)->Iterations(1);
BENCHMARK_CAPTURE(TrainWalker, paper, kEvogymPreset, false)->Iterations(1);
BENCHMARK_CAPTURE(TrainWalker, defaults_avx2, Settings{}, true)->Iterations(1);
BENCHMARK_CAPTURE(TrainWalker, paper_avx2, kEvogymPreset, true)->Iterations(1);

}  // namespace
}  // namespace deme::ppo
