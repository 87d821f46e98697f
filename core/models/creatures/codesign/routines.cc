// The part of design.h that is about routines.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/exponential.h"
#include "core/models/creatures/codesign/blocks.h"
#include "core/models/creatures/codesign/design.h"

namespace deme::codesign {
namespace {

using ppo::Routine;
using Wave = Routine::Wave;

// The middle of the actions' range, from the action at rest.
constexpr float kMiddle = 0.1F;
// Thrice what reaches both ends of the range. Strong gaits switch rather than sway.
constexpr double kAmplitude = 1.5;
constexpr float kLargestTerm = 3;

double Between(double least, double most, Random& random) {
  return least + (most - least) * random.Uniform();
}

// From a half to a sixteenth of 1, so that one search takes both coarse and fine steps.
double RandomScale(Random& random) { return 0.5 / (1U << random.Below(4)); }

Wave WaveAt(double turns) {
  const auto [sine, cosine] = SineCosineOfTurns(turns);
  return {static_cast<float>(kAmplitude * cosine), static_cast<float>(kAmplitude * sine), kMiddle};
}

Wave RandomHold(Random& random) { return {.bias = random.Chance(0.5) ? 0.7F : -0.5F}; }

void Advance(double turns, Wave& wave) {
  const auto [sine, cosine] = SineCosineOfTurns(turns);
  wave = {static_cast<float>(wave.sine * cosine - wave.cosine * sine),
          static_cast<float>(wave.sine * sine + wave.cosine * cosine), wave.bias};
}

void Shake(double scale, Random& random, Wave& wave) {
  for (float* term : {&wave.sine, &wave.cosine, &wave.bias}) {
    *term = std::clamp(static_cast<float>(*term + scale * random.Normal()), -kLargestTerm,
                       kLargestTerm);
  }
}

Routine::Act RandomAct(const gym::Grid& body, Random& random) {
  Routine::Act act = {.period = static_cast<float>(
                          9 * Exponential(Between(0, random.Chance(0.8) ? 1.6 : 2.8, random))),
                      .waves = std::vector<Wave>(body.cells.size())};
  const bool holds = random.Chance(0.15);
  const double start = random.Uniform();
  // A jump needs all muscles at once, which a random lag would seldom give.
  const auto lag_along = [&](int cells) {
    return random.Chance(0.5) ? 0 : Between(-0.8, 0.8, random) / cells;
  };
  const double across = lag_along(body.width);
  const double down = lag_along(body.height);
  const double lag_of_vertical = random.Uniform();
  const Wave hold = RandomHold(random);
  for (int cell = 0; cell < std::ssize(body.cells); ++cell) {
    const int row = cell / body.width;
    const double lag = body.cells[cell] == gym::Material::kVerticalMuscle ? lag_of_vertical : 0;
    act.waves[cell] =
        holds ? hold : WaveAt(start + across * (cell % body.width) + down * row + lag);
  }
  for (uint32_t blocks = random.Below(3); blocks > 0; --blocks) {
    const Wave wave = holds ? RandomHold(random) : WaveAt(random.Uniform());
    for (const size_t cell : RandomBlock(body, gym::kMaxBodySide, random)) act.waves[cell] = wave;
  }
  return act;
}

std::vector<size_t> BlockWithMuscle(const gym::Grid& body, Random& random) {
  const int longest = random.Chance(0.3) ? 1 : gym::kMaxBodySide;
  while (true) {
    std::vector<size_t> block = RandomBlock(body, longest, random);
    if (std::ranges::any_of(block, [&](size_t cell) { return IsMuscle(body.cells[cell]); }))
      return block;
  }
}

void ChangeAct(const gym::Grid& body, Random& random, Routine::Act& act) {
  const double lot = random.Uniform();
  const double scale = RandomScale(random);
  const double step = scale * random.Normal();
  if (lot < 0.2) {
    act.period = std::clamp(static_cast<float>(act.period * Exponential(step / 2)),
                            Routine::kShortestPeriod, Routine::kLongestPeriod);
  } else if (lot < 0.35) {
    for (Wave& wave : act.waves) Shake(scale, random, wave);
  } else if (lot < 0.4) {
    for (Wave& wave : act.waves) Advance(step, wave);
  } else {
    const Wave fresh = random.Chance(0.35) ? RandomHold(random) : WaveAt(random.Uniform());
    for (const size_t cell : BlockWithMuscle(body, random)) {
      Wave& wave = act.waves[cell];
      if (lot < 0.6) {
        wave = fresh;
      } else if (lot < 0.85) {
        Advance(step / 2, wave);
      } else {
        wave.bias =
            std::clamp(static_cast<float>(wave.bias + 2 * step), -kLargestTerm, kLargestTerm);
      }
    }
  }
}

// Makes room for an act from that step on, and gives its first step.
int ClearFrom(int step, size_t most_acts, Routine& routine) {
  const int begin = std::clamp(step, 1, Routine::kLatestStep);
  std::erase_if(routine.acts, [&](const Routine::Act& act) { return act.begin >= begin; });
  routine.acts.resize(std::min(routine.acts.size(), most_acts - 1));
  return begin;
}

// The acts from then on give way to a new one, or to one that carries on the last, a little
// changed.
void BeginAct(int step, size_t most_acts, const gym::Grid& body, Random& random, Routine& routine) {
  const int begin = ClearFrom(step, most_acts, routine);
  const bool is_after_rest = EndsAtRest(routine);
  Routine::Act act = is_after_rest || random.Chance(0.2)
                         ? routine.acts[random.Below(routine.acts.size() - (is_after_rest ? 1 : 0))]
                         : routine.acts.back();
  if (random.Chance(0.25)) {
    act = RandomAct(body, random);
  } else {
    for (Wave& wave : act.waves)
      Advance((begin - act.begin) / static_cast<double>(act.period), wave);
    ChangeAct(body, random, act);
  }
  act.begin = begin;
  routine.acts.push_back(std::move(act));
}

void MoveAct(size_t index, Random& random, Routine& routine) {
  std::vector<Routine::Act>& acts = routine.acts;
  const int latest = index + 1 < acts.size() ? acts[index + 1].begin - 1 : Routine::kLatestStep;
  const double scale = RandomScale(random);
  const auto step = static_cast<int>(std::ceil(30 * scale * random.Uniform()));
  acts[index].begin = std::clamp(acts[index].begin + (random.Chance(0.5) ? step : -step),
                                 acts[index - 1].begin + 1, latest);
}

void ChangeRoutine(int stall, Random& random, Design& design) {
  // More would tie the routine to the body, which could then no longer change.
  constexpr size_t kFewActs = 3;
  Routine& routine = design.routine;
  const size_t index = random.Below(routine.acts.size());
  const double lot = random.Uniform();
  if (lot < 0.12 && stall > 0) {
    BeginAct(static_cast<int>(stall * Between(0.3, 1.05, random)),
             std::max(kFewActs, routine.acts.size()), design.body, random, routine);
  } else if (index > 0 && lot < 0.25) {
    MoveAct(index, random, routine);
  } else if (index > 0 && lot < 0.3) {
    routine.acts.pop_back();
  } else {
    ChangeAct(design.body, random, routine.acts[index]);
  }
}

}  // namespace

Routine RandomRoutine(const gym::Grid& body, Random& random) {
  return {.acts = {RandomAct(body, random)}};
}

Design Varied(Design design, double chance_of_body, int stall, Random& random) {
  do {
    random.Chance(chance_of_body) ? ChangeBody(random, design)
                                  : ChangeRoutine(stall, random, design);
  } while (random.Chance(0.25));
  return design;
}

Design WithOtherEnd(Design design, int stall, Random& random) {
  Routine& routine = design.routine;
  const int step =
      stall - static_cast<int>(random.Below(std::min(20 << random.Below(5), stall + 1)));
  const double lot = random.Uniform();
  if (const size_t last = routine.acts.size() - (EndsAtRest(routine) ? 2 : 1);
      last > 0 && lot < 0.25) {
    ChangeAct(design.body, random, routine.acts[last]);
  } else if (lot > 0.9) {
    EndAtRest(step, routine);
  } else {
    BeginAct(step, Routine::kMostActs - 1, design.body, random, routine);
    // Most gaits fall sooner or later, and what they have gained by then would be lost.
    if (random.Chance(0.5)) EndAtRest(stall + 20 + static_cast<int>(random.Below(150)), routine);
  }
  return design;
}

bool EndsAtRest(const Routine& routine) {
  const std::vector<Wave>& waves = routine.acts.back().waves;
  return routine.acts.size() > 1 && std::ranges::count(waves, Wave()) == std::ssize(waves);
}

void EndAtRest(int step, Routine& routine) {
  const int begin = ClearFrom(step, Routine::kMostActs, routine);
  if (EndsAtRest(routine)) return;
  routine.acts.push_back(
      {.begin = begin, .waves = std::vector<Wave>(routine.acts.front().waves.size())});
}

}  // namespace deme::codesign
