#include "core/results/selector.h"

#include <gtest/gtest.h>

#include "core/experiment/reader.h"

namespace deme::results {
namespace {

TEST(Selector, TakesEveryLabelThatItGives) {
  const Design design = *ReadExperiment(R"(
ecosystem:
sweep:
  ecosystem.population: [{seeker: 50}, {seeker: 25, swift: 25}]
  ecosystem.food: [10, 20])");
  for (int64_t condition = 0; condition < 4; ++condition) {
    EXPECT_EQ(SelectCondition(design, ConditionLabel(design, condition)).value_or(-1), condition);
  }
}

TEST(Selector, RefusesANumberThatIsAnotherConditionsName) {
  const Design design =
      *ReadExperiment("ecosystem:\nconditions: [{name: '2'}, {name: '1'}, {name: '0'}]");
  EXPECT_FALSE(SelectCondition(design, "2").ok());
  EXPECT_EQ(SelectCondition(design, "1").value_or(-1), 1);
  EXPECT_EQ(SelectCondition(design, "condition=2").value_or(-1), 2);
  EXPECT_EQ(SelectCondition(design, "condition_name=2").value_or(-1), 0);
}

}  // namespace
}  // namespace deme::results
