#pragma once

#include <cstdint>
#include <map>

namespace deme {

// One connection of one worker.
using SessionId = uint64_t;

// How fast workers get through one job's work, in the model's unit per second and thread.
class Pace {
 public:
  void Observe(SessionId worker, double work, double seconds, double now);
  // The part of a task's turnaround that was spent outside its worker.
  void ObserveLatency(double seconds);
  void Forget(SessionId worker) { workers_.erase(worker); }

  // 0 before the first result.
  double mean_rate() const { return all_.rate(); }
  // The mean rate for a worker that has not been measured lately.
  double Rate(SessionId worker, double now) const;
  double RelativeRate(SessionId worker, double now) const;
  double latency() const { return latency_; }

 private:
  // Fading sums, so that a long task says more than a short one.
  struct FadingRate {
    double work = 0;
    double seconds = 0;
    double updated = 0;

    void Add(double more_work, double more_seconds, double kept);
    double rate() const { return seconds > 0 ? work / seconds : 0; }
  };

  std::map<SessionId, FadingRate> workers_;
  FadingRate all_;
  double latency_ = 0;
};

}  // namespace deme
