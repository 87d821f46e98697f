#include "core/stats/survival.h"

namespace deme::stats {

std::vector<SurvivalCurve::Point> SurvivalCurve::Points(int64_t end) const {
  if (n_ == 0) return {};
  std::map<int64_t, int64_t> times = events_;
  times.try_emplace(0, 0);
  times.try_emplace(end, 0);

  std::vector<Point> points;
  int64_t at_risk = n_;
  for (const auto& [time, events] : times) {
    const int64_t alive = at_risk - events;
    points.push_back({time, at_risk, events, Ratio(alive, n_), WilsonInterval(alive, n_)});
    at_risk = alive;
  }
  return points;
}

double SurvivalCurve::Quantile(double share) const {
  int64_t gone = 0;
  for (const auto& [time, events] : events_) {
    gone += events;
    if (Ratio(gone, n_) >= share) return static_cast<double>(time);
  }
  return kMissing;
}

}  // namespace deme::stats
