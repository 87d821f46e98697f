#include "core/optimize/headway.h"

#include <utility>

#include "core/base/refusal.h"
#include "headway.pb.h"

namespace deme::optimize {
namespace {

constexpr uint32_t kHeadwayVersion = 1;

}  // namespace

absl::StatusOr<Headway> Headway::Read(const v1::Headway& message, Watch& watch) {
  v1::SearchHeadway state;
  if (!state.ParseFromString(message.state()) || state.version() > kHeadwayVersion ||
      state.runs() < 0) {
    return Refusal("the runs that a piece has finished cannot be read");
  }
  Headway headway(watch);
  for (const v1::SearchHeadway::Verdict& verdict : state.verdicts()) {
    if (verdict.scores().empty()) {
      headway.verdicts_.emplace_back(absl::OutOfRangeError(verdict.failure()));
    } else {
      headway.verdicts_.emplace_back(std::vector(verdict.scores().begin(), verdict.scores().end()));
    }
  }
  headway.tally_ = {state.runs(), {state.sums().begin(), state.sums().end()}};
  headway.given_up_ = message.failure();
  return headway;
}

Headway::Verdict Headway::Next(const Measurer& measure) {
  if (next_ < verdicts_.size()) return verdicts_[next_++];
  const auto goes_on = [this] { return !watch_.BudgetSpent(); };
  Verdict verdict = Cancelled();
  if (!given_up_.empty()) {
    verdict = absl::OutOfRangeError(std::exchange(given_up_, {}));
  } else if (!has_advanced_ || goes_on()) {
    verdict = measure(tally_, goes_on);
  }
  const absl::Status& status = verdict.status();
  if (status.ok() || absl::IsOutOfRange(status)) {
    has_advanced_ = true;
    tally_ = {};
    verdicts_.push_back(verdict);
    ++next_;
  } else {
    if (absl::IsAborted(status) || absl::IsUnavailable(status)) failure_ = status;
    has_stopped_ = !failure_.ok() || absl::IsCancelled(status);
  }
  return verdict;
}

v1::Headway Headway::Write() const {
  v1::SearchHeadway state;
  for (const Verdict& verdict : verdicts_) {
    v1::SearchHeadway::Verdict& written = *state.add_verdicts();
    if (verdict.ok()) written.mutable_scores()->Add(verdict->begin(), verdict->end());
    written.set_failure(MessageOf(verdict.status()));
  }
  state.set_runs(tally_.runs);
  if (tally_.runs > 0) state.mutable_sums()->Add(tally_.sums.begin(), tally_.sums.end());
  // The state is empty until there is something in it.
  if (state.ByteSizeLong() > 0) state.set_version(kHeadwayVersion);
  v1::Headway message;
  message.set_state(state.SerializeAsString());
  message.set_failure(MessageOf(failure_));
  message.set_could_not_start(absl::IsUnavailable(failure_));
  return message;
}

}  // namespace deme::optimize
