#include "core/results/selector.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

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

TEST(Selector, TakesANameAsText) {
  const Design design = *ReadExperiment(
      "ecosystem:\nconditions: [{name: 1.1}, {name: 1.10}, {name: 003}, {name: 2.0}, {name: 1e3},"
      " {name: T\u00e9moin}, {name: low}, {name: Low}]");
  for (const auto& [selector, condition] :
       std::map<std::string, int64_t>{{"1.1", 0},
                                      {"1.10", 1},
                                      {"condition_name=1.10", 1},
                                      {"003", 2},
                                      {"3", 3},
                                      {"2.0", 3},
                                      {"2", 2},
                                      {"1000", 4},
                                      {"Te\u0301moin", 5},
                                      {"T\u00c9MOIN", 5},
                                      {"low", 6},
                                      {"Low", 7}}) {
    EXPECT_EQ(SelectCondition(design, selector).value_or(-1), condition) << selector;
  }
  EXPECT_FALSE(SelectCondition(design, "LOW").ok());
}

TEST(Selector, ShortensKeysButKeepsTheNamesInMappings) {
  const Design design = *ReadExperiment(R"(
ecosystem: {events: [{day: 1}]}
sweep: {food: 1, population.seeker: 2, species.swift.speed: 3, events.0.add.titan: 4})");
  EXPECT_EQ(ConditionLabel(design, 0), "add.titan=4,food=1,population.seeker=2,swift.speed=3");
}

}  // namespace
}  // namespace deme::results
