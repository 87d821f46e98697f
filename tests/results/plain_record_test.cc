#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "core/plain/record.h"

namespace deme {
namespace {

TEST(PlainRecord, IsRefusedUnlessReadersCanRelyOnIt) {
  const std::vector<Measure> measures = {PlainMeasure("won", Measure::Kind::kChance),
                                         PlainMeasure("absent")};
  v1::Record every_third;
  every_third.set_every(3);
  v1::Stretch good;
  good.mutable_block()->set_runs(1);
  good.set_first_step(2);
  good.set_end_step(8);
  good.mutable_plain()->add_measure_names("won");
  good.mutable_plain()->add_series_names("size");
  v1::PlainRecord::Run& run = *good.mutable_plain()->add_runs();
  run.add_measures(1);
  // Steps 3, 6 and 7.
  run.add_series()->mutable_values()->Resize(3, std::nan(""));
  ASSERT_EQ(CheckPlainRecord(measures, every_third, good), absl::OkStatus());
  EXPECT_EQ(measures[0].value(good, 0), 1);
  EXPECT_TRUE(std::isnan(measures[1].value(good, 0)));

  using Record = v1::PlainRecord;
  const std::vector<std::function<void(Record&)>> faults = {
      [](Record& record) { record.clear_runs(); },
      [](Record& record) { record.add_measure_names("more"); },
      [](Record& record) { record.add_series_names("more"); },
      [](Record& record) {
        record.add_measure_names("won");
        record.mutable_runs(0)->add_measures(0);
      },
      [](Record& record) { record.mutable_runs(0)->set_measures(0, 0.5); },
      [](Record& record) { record.mutable_runs(0)->mutable_series(0)->add_values(1); },
      [](Record& record) {
        record.mutable_runs(0)->mutable_series(0)->set_values(
            0, std::numeric_limits<double>::infinity());
      }};
  for (size_t i = 0; i < faults.size(); ++i) {
    v1::Stretch bad = good;
    faults[i](*bad.mutable_plain());
    EXPECT_TRUE(absl::IsInvalidArgument(CheckPlainRecord(measures, every_third, bad))) << i;
  }
}

}  // namespace
}  // namespace deme
