#include "core/models/creatures/gym/proof.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/math/elementary.h"
#include "core/math/float_mode.h"

namespace deme::gym {
namespace {

double CodeOf(const Ending& ending) {
  constexpr std::array<std::string_view, 8> kNames = {
      "", "step limit", "goal", "edge", "fell", "tipped", "collapsed", "diverged"};
  return static_cast<double>(std::ranges::find(kNames, ending.name) - kNames.begin());
}

}  // namespace

Grid RandomBody(int width, int height, Random& random) {
  Grid body = Grid::Filled(width, height, Material::kEmpty);
  do {
    for (Material& cell : body.cells) cell = static_cast<Material>(random.Below(5));
  } while (body.muscles() == 0 || !IsJoined(body));
  return body;
}

Controller RandomWaves(int muscles, Random& random) {
  const int period = 8 + static_cast<int>(random.Below(25));
  std::vector<double> cycle(static_cast<size_t>(period) * muscles);
  for (int muscle = 0; muscle < muscles; ++muscle) {
    const double phase = random.Uniform();
    for (int step = 0; step < period; ++step) {
      const double turns = phase + static_cast<double>(step) / period;
      cycle[step * muscles + muscle] = 1.1 + 0.5 * SineCosineOfTurns(turns).sine;
    }
  }
  return [period, cycle = std::move(cycle)](const Episode& episode, std::span<double> actions) {
    const size_t row = episode.outcome().steps % period;
    std::copy_n(&cycle[row * actions.size()], actions.size(), actions.begin());
    return true;
  };
}

void HashSteps(Episode& episode, const Controller& control, int steps, CourseHash& hash) {
  std::vector<double> actions(episode.muscles());
  std::vector<double> values;
  for (; steps > 0 && !episode.outcome().over() && control(episode, actions); --steps) {
    const double reward = episode.Step(actions);
    values.resize(episode.observation_size());
    episode.Observe(values);
    const State& state = episode.state();
    values.insert(values.end(),
                  {reward, state.deepest_penetration, CodeOf(episode.outcome().ending)});
    for (size_t i = 0; i < state.positions.size(); ++i) {
      values.insert(values.end(), {state.positions[i].x, state.positions[i].y,
                                   state.velocities[i].x, state.velocities[i].y});
    }
    hash.Add(values);
  }
}

std::string ComputeProof(Engine engine) {
  const StandardFloatMode mode;
  // A package falls on the robot, which stands on a soft bridge with one end on the bedrock.
  const World bridge{{{"bridge", 0, 0, Grid::FromDigits("52212225|50000002|00000002")},
                      {"package", 2, 8, Grid::FromDigits("12|21")}}};
  const auto built_in = [](std::string_view name) { return Scene(*FindTask(name)); };
  CourseHash hash;
  Episode episode(engine);
  Random random({}, 0);
  for (const Scene& scene : {built_in("Walker-v0"), built_in("Climber-v0"), built_in("Flipper-v0"),
                             built_in("Jumper-v0"), built_in("AreaMaximizer-v0"),
                             built_in("Catcher-v0"), Scene(*FindTask("Lifter-v0"), bridge)}) {
    episode.Reset(scene, RandomBody(5, 5, random));
    HashSteps(episode, RandomWaves(episode.muscles(), random), 60, hash);
  }
  return Hex(hash.bytes());
}

}  // namespace deme::gym
