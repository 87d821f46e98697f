#include "coordinator/scheduling/pace.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"

namespace deme {

void Pace::Tally::Add(double more_work, double more_seconds, double kept) {
  work = work * kept + more_work;
  seconds = seconds * kept + more_seconds;
}

void Pace::Observe(SessionId worker, double work, double seconds, double now) {
  // These come from a worker, and NaN must not pass.
  const bool plausible = work > 0 && work < 1e18 && seconds >= 0 && seconds < 1e9;
  if (!plausible) return;
  seconds = std::max(seconds, 1e-6);
  Tally& tally = workers_[worker];
  // One hiccup should not make a worker seem so slow that it is left without work.
  if (tally.rate() > 0) seconds = std::min(seconds, limits::kLargestSurprise * work / tally.rate());
  tally.Add(work, seconds, 0.7);
  tally.updated = now;
  all_.Add(work, seconds, 0.95);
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
