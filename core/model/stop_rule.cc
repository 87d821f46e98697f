#include "core/model/stop_rule.h"

#include <utility>

#include "core/model/measure.h"
#include "core/model/measure_statistics.h"
#include "core/model/registry.h"

namespace deme {
namespace {

class IntervalGauge final : public PrecisionGauge {
 public:
  IntervalGauge(Measure measure, double half_width)
      : tally_(std::move(measure)), half_width_(half_width) {}

  void Add(const v1::Stretch& stretch) override { tally_.Add(stretch); }

  // Wilson's interval is lopsided, so each side is tested. A missing interval fails both.
  bool PreciseEnough() const override {
    const stats::Estimate estimate = tally_.estimate();
    return estimate.mean - estimate.interval.low <= half_width_ &&
           estimate.interval.high - estimate.mean <= half_width_;
  }

 private:
  MeasureStatistics tally_;
  double half_width_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<PrecisionGauge>> PrecisionGauge::Create(const v1::StopRule& rule,
                                                                       const v1::Model& settings) {
  DEME_ASSIGN_OR_RETURN(Measure measure, FindMeasure(settings, rule.measure()));
  return std::make_unique<IntervalGauge>(std::move(measure), rule.half_width());
}

}  // namespace deme
