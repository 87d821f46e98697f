#include "core/experiment/settings.h"

#include <random>

#include "absl/strings/str_replace.h"
#include "core/experiment/extension.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

TEST(Design, LeavesNothingOfOneConditionInTheNext) {
  const std::string base = "ecosystem: {events: [{day: 1, add: {titan: 2}}, {day: 2}]}\n";
  const std::vector<std::string> changes = {"food=7", "events=[]", "events.1.add.swift=3",
                                            "events.0.food=5", "heredity.speed_step=1"};
  std::string text = base + "conditions:\n";
  for (const std::string& change : changes) {
    absl::StrAppend(&text, "- ", absl::StrReplaceAll(change, {{"=", ": "}}), "\n");
  }
  const Design design = Read(text);
  std::vector<std::pair<size_t, std::shared_ptr<const v1::Model>>> held;
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    const size_t condition = random() % changes.size();
    held.emplace_back(condition, *design.SharedSettings(static_cast<int64_t>(condition)));
    for (const auto& [index, settings] : held) {
      EXPECT_EQ(
          settings->SerializeAsString(),
          BaseSettings(TryRead(base, {}, {changes[index]})->experiment()).SerializeAsString());
    }
    if (random() % 2 == 0) held.clear();
  }
}

TEST(Design, SaysWhichKeysVary) {
  const Design design = Read("evolution.terrain: [gaps, flat]\nsweep.terrain.width: [1, 2]");
  for (const char* key : {"evolution", "evolution.terrain", "evolution.terrain.1.width"}) {
    EXPECT_TRUE(design.Varies(key)) << key;
  }
  for (const char* key : {"evolution.width", "evolution.terrain.0.kind", "ecosystem", "nonsense"}) {
    EXPECT_FALSE(design.Varies(key)) << key;
  }
}

TEST(Length, IsTheModelsOwnKey) {
  for (const std::string key : {"ecosystem.days", "evolution.generations"}) {
    const Design design = Read(key + ": 3");
    EXPECT_EQ(LengthKey(design.model()), key);
    v1::Model settings = *design.Settings(0);
    EXPECT_EQ(LengthOf(settings), 3);
    SetLength(8, settings);
    EXPECT_EQ(Design::Create(ExperimentWith(settings))->Settings(0)->DebugString(),
              Read(key + ": 8").Settings(0)->DebugString());
  }
}

TEST(Length, GrowsOnlyUnderItsOwnName) {
  const v1::Experiment experiment = Read("ecosystem.days: 3").experiment();
  EXPECT_EQ(Extended(experiment, {.last_step = 8, .length_names = {"days"}})->ecosystem().days(),
            8);
  EXPECT_EQ(
      MessageOf(Extended(experiment, {.last_step = 8, .length_names = {"generations"}}).status()),
      "this ecosystem has days, not generations");
}

}  // namespace
}  // namespace deme::testing
