#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/stats/estimate.h"

namespace deme::stats {

// The Kaplan-Meier estimate for subjects that are all followed to the same end, where the survivors
// are censored. Its product then cancels to the share still alive, and Greenwood's variance to that
// of a share, so the interval is Wilson's.
class SurvivalCurve {
 public:
  struct Point {
    int64_t time = 0;
    // Alive just before this time.
    int64_t at_risk = 0;
    int64_t events = 0;
    // The chance of outliving this time.
    double survival = 1;
    Interval interval;
  };

  void AddEvent(int64_t time) {
    ++events_[time];
    ++n_;
  }
  void AddSurvivor() { ++n_; }

  int64_t n() const { return n_; }

  // At time 0, at each time with an event, and at `end`, which no event is after. None if there are
  // no subjects.
  std::vector<Point> Points(int64_t end) const;

  // The first time by which this share of the subjects has had its event; `kMissing` if there is
  // none.
  double Quantile(double share) const;

 private:
  std::map<int64_t, int64_t> events_;
  int64_t n_ = 0;
};

}  // namespace deme::stats
