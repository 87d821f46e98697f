// Files and names as they occur in a lab, which once were misread or refused.

#include "core/base/unicode.h"
#include "core/experiment/extension.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

using ::testing::AllOf;
using ::testing::IsEmpty;

TEST(Encoding, WhatIsNotUtf8IsRefusedWithItsLine) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(Refusal("name: caf\u00e9" + end + "ecosystem:" + end + "# it\x92s" + end),
                StartsWith("e.yaml:3: this line is not valid UTF-8; save the file as UTF-8"));
  }
  EXPECT_THAT(Refusal("\ufeffecosystem:\nname: caf\xe9"), StartsWith("e.yaml:2: this line"));
  // Russian in Windows-1251, which other code pages would read as other letters.
  EXPECT_THAT(Refusal("ecosystem:\nconditions: c.csv", {{"c.csv", "name\na\n\xe4\xe0\n"}}),
              StartsWith("c.csv:3: this line is not valid UTF-8"));
  EXPECT_THAT(Refusal(Utf16("ecosystem:", false).substr(2)), HasSubstr("the file as UTF-8"));
}

TEST(Encoding, NoBreakSpacesStayInValues) {
  EXPECT_EQ(Read("name: 5\u00a0mg\necosystem:").experiment().name(), "5\u00a0mg");
  const Design table = Read("ecosystem:\nconditions: c.csv",
                            {{"c.csv", "name;food\u00a0\n5\u00a0mg\u00a0;1\u202f500\n"}});
  EXPECT_THAT(table.Cells(0), ElementsAre("5\u00a0mg", "1500"));
}

TEST(Encoding, NoBreakSpacesAreNamedWhereTheyDoHarm) {
  for (const char* line : {"\u00a0\u00a0food: 5", "  food:\u00a05", "  food: 5\u00a0"}) {
    EXPECT_THAT(Refusal(absl::StrCat("ecosystem:\n", line)),
                AllOf(StartsWith("e.yaml:2: "), HasSubstr("no-break space")));
  }
}

TEST(Encoding, Utf16HasPairsOfSurrogates) {
  const std::string start = Utf16("ecosystem:\nname: ", false);
  EXPECT_EQ(Read(start + "\x3d\xd8\x0c\xdc").experiment().name(), "\U0001f40c");
  for (const char* end : {"\x3d\xd8", "\x0c\xdc", "x"}) {
    EXPECT_THAT(Refusal(start + end), StartsWith("e.yaml:2: this line is not valid UTF-16LE"));
  }
}

TEST(Unicode, KnowsWhereCharactersEndAndHowWideTheyAre) {
  for (const char* bad : {"\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\x80"}) {
    EXPECT_FALSE(IsUtf8(bad));
  }
  EXPECT_EQ(StartOf("a€b", 3), "a");
  EXPECT_EQ(StartOf("a€b", 4), "a€");
  EXPECT_EQ(DisplayWidth("e\u0301\u65e5\U0001f40c"), 5);
}

TEST(ConditionsTable, TakesNAFromRAsAnEmptyCell) {
  const auto read = [](const std::string& table) {
    return Read("ecosystem:\nconditions: c.csv", {{"c.csv", table}});
  };
  const Design from_r = read(R"("","name","food","mixing","replicates"
"1","lean",1e+05,NA,NA
"2","rich",NA,"random",2)");
  EXPECT_EQ(ExperimentJson(from_r.experiment()),
            ExperimentJson(
                read("name,food,mixing,replicates\nlean,100000,,\nrich,,random,2").experiment()));
  const Design unnamed = read("food,meal_time\nNA,NA\n50,1");
  ASSERT_EQ(unnamed.conditions(), 2);
  EXPECT_THAT(unnamed.Cells(0), ElementsAre("100", "2"));
  EXPECT_EQ(read("name,food\nNA,5").Cells(0)[0], "NA");
}

TEST(Warnings, NameEachCellThatWouldBeReadAsMissing) {
  EXPECT_THAT(
      Read("ecosystem:\nconditions:\n- name: None\n- name: NA\n- food: 5\n- name: none").Warnings(),
      ElementsAre(StartsWith("e.yaml:3: condition_name: pandas reads `None`"),
                  StartsWith("e.yaml:4: condition_name: pandas and R read `NA`"),
                  StartsWith("e.yaml:5: condition_name: pandas reads an empty cell")));
  EXPECT_THAT(Read("evolution:\nsweep.body: [nan, none]", {{"nan", "33\n44"}}).Warnings(),
              ElementsAre(StartsWith("e.yaml:2: evolution.body: pandas reads `nan`")));
  EXPECT_THAT(Read("ecosystem:\nconditions: [{food: 5}, {}]").Warnings(), IsEmpty());
}

TEST(Overrides, BlameThePartThatIsWrong) {
  for (const auto& [assignment, hint] : std::map<std::string, std::string>{
           {"physics.frction=0.2",
            "evolution.physics.frction: unknown key; did you mean `friction`?"},
           {"phisics.friction=0.2", "did you mean `physics`?"},
           {"frction=0.2", "did you mean `evolution.physics.friction`?"},
           {"generatons=2", "did you mean `generations`?"},
           {"replicats=2", "did you mean `replicates`?"},
           {"terrain.20.kind=gaps", "the list has no such item"}}) {
    EXPECT_THAT(Refusal("evolution:", {}, {assignment}), HasSubstr(hint));
  }
}

TEST(UnknownKeys, SuggestNothingFromAnotherModel) {
  for (const char* text : {"evolution.max_sped: 3", "evolution.days: 3", "ecosystem.max_steps: 3",
                           "days: 3\nevolution:", "ecosystem.days: 3\ntournament: 3"})
    EXPECT_THAT(Refusal(text), HasSubstr("unknown key; expected"));
  EXPECT_THAT(Refusal("evolution:\nmax_step: 3"), HasSubstr("did you mean `evolution.max_steps`?"));
  EXPECT_THAT(Refusal("evolution:\npopulation: 3"),
              HasSubstr("mean `evolution.population`, `optimize.population` or `record."));
  EXPECT_THAT(Refusal("ecosystem:", {}, {"elites=3"}), HasSubstr("unknown key; expected `days`"));
  EXPECT_THAT(Refusal("evolution.seed: 3"), HasSubstr("did you mean `seed`?"));
}

std::string WhyNotContinued(const std::string& text, const std::string& assignment,
                            const Files& files = {}) {
  return MessageOf(
      CheckContinues(Read(text, files).experiment(), Read(text, files, {assignment}).experiment()));
}

TEST(Continuing, NamesTheKeysThatCanGrow) {
  EXPECT_THAT(WhyNotContinued("ecosystem:\nsample.factors.food: [1, 9]", "sample.size=600"),
              AllOf(StartsWith("sample.size: was 100 and is now 600"),
                    HasSubstr("`replicates`, `condition_replicates` and `ecosystem.days`")));
}

constexpr char kOddSpecies[] = R"(
ecosystem:
  population: {brain: 1, source: 2, rows: 3, physics_version: 4}
  species:
    seeker: &old {shares: {brain: 0, source: 0, rows: 0, physics_version: 0}}
    raider: *old
    swift: *old
    titan: *old
    brain: &new
      speed: 1
      shares: {seeker: 0, raider: 0, swift: 0, titan: 0, brain: 0, source: 0, rows: 0, physics_version: 0}
    source: *new
    rows: *new
    physics_version: *new
)";

TEST(Species, MayHaveTheNamesOfKeysInFiles) {
  for (const std::string key : {"population.source", "species.source.speed"}) {
    EXPECT_THAT(WhyNotContinued(kOddSpecies, key + "=7"), StartsWith("ecosystem." + key));
  }
  EXPECT_THAT(Read(kOddSpecies, {}, {"sweep.population=[{physics_version: 5}]"}).Cells(0),
              ElementsAre("{physics_version: 5}"));
}

TEST(Continuing, IgnoresWhereAFileCameFrom) {
  const Files files = {{"a", "33\n44"}, {"b", "33\n44"}, {"c", "33\n43"}};
  const std::string text = "evolution:\nsweep.body: [a]";
  EXPECT_EQ(WhyNotContinued(text, "sweep.body=[b]", files), "");
  EXPECT_EQ(WhyNotContinued(text, "sweep.body=[33|44]", files), "");
  EXPECT_THAT(WhyNotContinued(text, "sweep.body=[c]", files), StartsWith("sweep.evolution.body"));
}

}  // namespace
}  // namespace deme::testing
