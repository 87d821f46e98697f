#include "core/models/creatures/voxel/roster.h"

#include <algorithm>
#include <functional>
#include <string_view>

namespace deme::voxel {
namespace {

constexpr size_t kSettledSlots = 512;
// Changing places costs about half a control step, so trials this close to level do not.
constexpr int kLeastLead = 4;

int StepsLeft(const RunningTrial& running) { return running.score.steps_left(); }

}  // namespace

Roster::Roster(const StepConstants& rules, int lanes)
    : rules_(rules), lanes_(lanes), settled_(kSettledSlots) {}

void Roster::Begin(const Ground* ground, std::span<const Trial> trials) {
  ground_ = ground;
  waiting_ = trials;
  bench_.clear();
}

std::optional<RunningTrial> Roster::Take() {
  for (; !waiting_.empty() && std::ssize(bench_) <= lanes_; waiting_ = waiting_.subspan(1)) {
    const Trial trial = waiting_.front();
    const Settled& slot = SlotOf(trial.genome->body);
    if (slot.running && slot.ground == ground_ && slot.body == trial.genome->body) {
      bench_.push_back({trial, slot.running->score, slot.running->corners});
    } else {
      bench_.push_back({trial, Scorekeeper(rules_, ground_)});
    }
  }
  if (bench_.empty()) return std::nullopt;
  std::iter_swap(std::ranges::max_element(bench_, {}, StepsLeft), bench_.end() - 1);
  RunningTrial longest = std::move(bench_.back());
  bench_.pop_back();
  return longest;
}

bool Roster::NeedsLane(int64_t steps_left, int fewest_steps_left) const {
  if (!waiting_.empty()) return false;
  int64_t longest = 0;
  for (const RunningTrial& running : bench_) {
    steps_left += StepsLeft(running);
    longest = std::max<int64_t>(longest, StepsLeft(running));
  }
  return longest * lanes_ >= steps_left && longest > fewest_steps_left + kLeastLead;
}

void Roster::RememberSettled(const RunningTrial& running) {
  const Body& body = running.trial.genome->body;
  SlotOf(body) = {body, ground_, running};
}

Roster::Settled& Roster::SlotOf(const Body& body) {
  const std::string_view cells(reinterpret_cast<const char*>(body.cells.data()), body.size());
  // One body takes a different slot for each terrain.
  const size_t hash =
      std::hash<std::string_view>()(cells) + std::hash<const Ground*>()(ground_) / 8;
  return settled_[hash % kSettledSlots];
}

}  // namespace deme::voxel
