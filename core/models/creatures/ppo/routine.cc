#include "core/models/creatures/ppo/routine.h"

#include <algorithm>
#include <cmath>

#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/ppo/wiring.h"

namespace deme::ppo {
namespace {

std::span<const float> NumbersOfAct(size_t cells, std::span<const float> numbers, size_t act) {
  return numbers.subspan(2 + act * (2 + 3 * cells), 2 + 3 * cells);
}

bool IsWholeBetween(float number, float least, float most) {
  return number >= least && number <= most && number == std::floor(number);
}

}  // namespace

double Routine::Act::Drive(size_t cell, SineCosine clock) const {
  const Wave& wave = waves[cell];
  const double drive = wave.sine * clock.sine + wave.cosine * clock.cosine + wave.bias;
  return gym::Clamped(kRestingAction + drive) - kRestingAction;
}

bool Routine::IsSound(size_t cells, std::span<const float> numbers) {
  if (!IsWholeBetween(numbers[0], 0, kLatestStep) || !IsWholeBetween(numbers[1], 1, kMostActs)) {
    return false;
  }
  float earliest = 0;
  for (size_t i = 0; i < static_cast<size_t>(numbers[1]); ++i) {
    const std::span<const float> act = NumbersOfAct(cells, numbers, i);
    if (!IsWholeBetween(act[0], earliest, i == 0 ? 0 : kLatestStep)) return false;
    if (!(act[1] >= kShortestPeriod && act[1] <= kLongestPeriod)) return false;
    earliest = act[0] + 1;
  }
  return true;
}

Routine Routine::In(size_t cells, std::span<const float> numbers) {
  Routine routine = {.wait = static_cast<int>(numbers[0])};
  for (size_t i = 0; i < static_cast<size_t>(numbers[1]); ++i) {
    const std::span<const float> own = NumbersOfAct(cells, numbers, i);
    Act act = {.begin = static_cast<int>(own[0]), .period = own[1]};
    for (size_t at = 2; at < own.size(); at += 3) {
      act.waves.push_back({own[at], own[at + 1], own[at + 2]});
    }
    routine.acts.push_back(std::move(act));
  }
  return routine;
}

std::vector<float> Routine::Numbers() const {
  std::vector<float> numbers = {static_cast<float>(wait), static_cast<float>(acts.size())};
  for (const Act& act : acts) {
    numbers.insert(numbers.end(), {static_cast<float>(act.begin), act.period});
    for (const auto& [sine, cosine, bias] : act.waves) {
      numbers.insert(numbers.end(), {sine, cosine, bias});
    }
  }
  numbers.resize(Size(acts.front().waves.size()));
  return numbers;
}

const Routine::Act& Routine::ActAt(int step) const {
  return *(std::ranges::upper_bound(acts, step, {}, &Act::begin) - 1);
}

}  // namespace deme::ppo
