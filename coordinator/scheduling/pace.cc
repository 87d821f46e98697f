#include "coordinator/scheduling/pace.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

// How much of the past counts beside a new result, for one worker and for all.
constexpr double kKeptOfWorker = 0.7;
constexpr double kKeptOfAll = 0.95;

}  // namespace

void Pace::FadingRate::Add(double more_work, double more_seconds, double kept) {
  work = work * kept + more_work;
  seconds = seconds * kept + more_seconds;
}

void Pace::Observe(SessionId worker, double work, double seconds, double now) {
  // These come from a worker, and NaN must not pass.
  const bool plausible = work > 0 && work < 1e18 && seconds >= 0 && seconds < 1e9;
  if (!plausible) return;
  seconds = std::max(seconds, 1e-6);
  FadingRate& own = workers_[worker];
  // One hiccup should not make a worker seem so slow that it is left without work.
  if (own.rate() > 0) seconds = std::min(seconds, limits::kLargestSurprise * work / own.rate());
  own.Add(work, seconds, kKeptOfWorker);
  own.updated = now;
  all_.Add(work, seconds, kKeptOfAll);
}

void Pace::ObserveLatency(double seconds) {
  if (!(seconds >= 0)) return;
  // Delays only ever add, so a low sample says more than a high one, which is often a hiccup.
  if (latency_ == 0 || seconds < latency_) {
    latency_ = latency_ == 0 ? seconds : (latency_ + seconds) / 2;
  } else {
    latency_ += (std::min(seconds, 10 * latency_) - latency_) / 16;
  }
}

double Pace::Rate(SessionId worker, double now) const {
  const auto found = workers_.find(worker);
  if (found == workers_.end() || now - found->second.updated > limits::kSpeedMemory) {
    return mean_rate();
  }
  return found->second.rate();
}

double Pace::RelativeRate(SessionId worker, double now) const {
  return mean_rate() > 0 ? std::clamp(Rate(worker, now) / mean_rate(), 1e-3, 1e3) : 1;
}

}  // namespace deme
