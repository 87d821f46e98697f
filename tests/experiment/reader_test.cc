#include <filesystem>
#include <fstream>

#include "absl/strings/str_replace.h"
#include "core/experiment/fault.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

constexpr char kClean[] =
    "name: caf\u00e9\nreplicates: 10000\necosystem:\n  days: 10\n  meal_time: 0.001\n"
    "  population: {seeker: 8, titan: 3}\nrecord:\n  series: false\n";

constexpr char kCleanAsJson[] =
    "// JSON.\n{\n\t"
    R"("record": {"series": false}, "replicates": 1e4, "name": "caf\u00e9",
       "ecosystem": {"population": {"titan": 3, "seeker": 8.0}, "meal_time": 1e-3, "days": 10}})";

constexpr char kCleanAsLooseJson[] =
    "{\n\t"
    R"("name": 'café', "replicates": 1e4, "record.series": false, "ecosystem": {
       "days": 10, "meal_time": 0.001, "population": {"seeker": 8, "titan": 3,},},})";

constexpr char kFox[] = R"(
ecosystem:
  population: {fox: 2}
  species:
    fox: {speed: 4, shares: {fox: 1, seeker: 0.1, raider: 0.2, swift: 0.3, titan: 0.4}}
    seeker: {shares: {fox: 0.5}, color: "#ABC"}
    raider: {shares: {fox: 0.6}}
    swift: {shares: {fox: 0.7}}
    titan: {shares: {fox: 0.8}}
)";

std::vector<uint32_t> Headcounts(const Design& design) {
  std::vector<uint32_t> counts;
  for (const auto& entry : design.experiment().ecosystem().population())
    counts.push_back(entry.value());
  return counts;
}

TEST(Reader, FillsInEveryDefault) {
  const Design design = Read("ecosystem:");
  const v1::Experiment& experiment = design.experiment();
  EXPECT_EQ(experiment.name(), "e");
  EXPECT_TRUE(experiment.has_seed() && experiment.record().has_every());
  EXPECT_TRUE(experiment.ecosystem().has_food() &&
              experiment.ecosystem().heredity().has_min_speed());
  EXPECT_FALSE(experiment.has_timeout() || experiment.has_stop_when() || experiment.has_sample());
  EXPECT_THAT(Headcounts(design), ElementsAre(25, 25, 25, 25));
  EXPECT_EQ(design.TotalRuns(), 1);
  EXPECT_EQ(ExperimentYaml(experiment), "name: e\necosystem: {}\n");

  const v1::Evolution evolution = Read("evolution: {}").experiment().evolution();
  ASSERT_EQ(evolution.terrain_size(), 1);
  EXPECT_TRUE(evolution.terrain(0).has_kind() && evolution.physics().has_gravity());
}

TEST(Reader, TakesFilesAsPeopleSaveThem) {
  const std::string latin1 = absl::StrReplaceAll(kClean, {{"\u00e9", "\xe9"}});
  const auto with = [](const char* from, const char* to) {
    return absl::StrReplaceAll(kClean, {{from, to}});
  };
  const std::string clean = Canonical(kClean);
  for (const std::string& text :
       std::vector<std::string>{std::string("\ufeff") + kClean,
                                Utf16(latin1, true),
                                Utf16(latin1, false),
                                with("\n", "\r\n"),
                                with("\n", "\r"),
                                with("\n", " \n\t\n"),
                                absl::StrCat("---\n", kClean, "---\n"),
                                with("10000", "1e4"),
                                with("10000", "10_000"),
                                with("10000", "\"10000\""),
                                with("10000", "+1.0E+4"),
                                with("days: 10", "days: 010"),
                                with("8", "08"),
                                with("0.001", "1e-3"),
                                with("0.001", ".001"),
                                with("false", "No"),
                                with("seeker", "SEEKER"),
                                with("meal_time", "Meal-Time"),
                                with("ecosystem", "Ecosystem"),
                                with("record:\n  series", "record.series"),
                                with("{seeker: 8, titan: 3}", "{titan: 3, swift: 0, seeker: 8}"),
                                kCleanAsJson,
                                kCleanAsLooseJson}) {
    EXPECT_EQ(Canonical(text), clean) << text;
  }
}

TEST(Reader, KeepsNamesAndSeedsExact) {
  for (const char* name :
       {R"("a: b # \"c\"")", R"("\u001b[1m\n\u00a0\\")", "'null'", "'010'", "''", "\"😀\""}) {
    Read(absl::StrCat("ecosystem:\nname: ", name));
  }
  EXPECT_EQ(Read(R"({"ecosystem": {}, "name": "\ud83d\ude00"})").experiment().name(), "😀");
  EXPECT_EQ(Read("ecosystem:\nseed: 18446744073709551615").experiment().seed(), ~uint64_t{0});
}

TEST(Reader, TakesAManifestForItsExperiment) {
  const std::string json = Canonical(kClean);
  EXPECT_EQ(Canonical(R"({"status": "done", "digest": "00", "experiment": )" + json + "}"), json);
}

TEST(Reader, ReadsDurations) {
  for (const auto& [text, seconds] : std::map<std::string, double>{{"90", 90},
                                                                   {"10m", 600},
                                                                   {"1h30m", 5400},
                                                                   {"10 min", 600},
                                                                   {"2d", 172800},
                                                                   {"250ms", 0.25},
                                                                   {"2 days", 172800},
                                                                   {"1 day 30 min", 88200},
                                                                   {"1d 2 hours", 93600}}) {
    EXPECT_EQ(Read("ecosystem:\ntimeout: " + text).experiment().timeout(), seconds) << text;
  }
  EXPECT_FALSE(Read("ecosystem:\ntimeout: none").experiment().has_timeout());
}

TEST(Reader, OrdersAndMergesSpecies) {
  const Design design = Read(kFox);
  const v1::Ecosystem& ecosystem = design.experiment().ecosystem();
  EXPECT_THAT(Headcounts(design), ElementsAre(0, 0, 0, 0, 2));
  EXPECT_EQ(ecosystem.species(0).colour(), "#aabbcc");
  EXPECT_EQ(ecosystem.species(0).shares(1).value(), 0.25);
  EXPECT_EQ(ecosystem.species(4).name(), "fox");
  EXPECT_TRUE(ecosystem.species(4).has_colour());
  EXPECT_EQ(ecosystem.species(4).shares(3).value(), 0.4);
  EXPECT_THAT(Refusal(absl::StrReplaceAll(kFox, {{"{fox: 0.7}", "{}"}})),
              StartsWith("e.yaml:8: ecosystem.species.swift.shares: has no share against fox"));
}

TEST(Reader, ExpandsAliasesAndMergeKeys) {
  EXPECT_EQ(Canonical("ecosystem:\n  events:\n    - &e {day: 1, food: 5}\n    - {<<: *e, Day: 2}"),
            Canonical("ecosystem: {events: [{day: 1, food: 5}, {day: 2, food: 5}]}"));
}

TEST(Reader, TakesShortFormsOfTerrain) {
  const std::string full = Canonical("evolution: {terrain: [{kind: stairs_up}]}");
  EXPECT_EQ(Canonical("evolution: {terrain: Stairs-Up}"), full);
  EXPECT_EQ(Canonical("evolution: {terrain: {kind: stairs_up}}"), full);
  EXPECT_EQ(Read("evolution: {terrain: [flat, gaps]}").experiment().evolution().terrain(1).kind(),
            v1::Terrain::GAPS);
}

TEST(Reader, NamesLineKeyAndRemedy) {
  ExpectRefusals({
      {"", "e.yaml: the file is empty"},
      {"seed: 2",
       "e.yaml: an experiment needs the key `ecosystem`, `episode`, `evolution` or `program`"},
      {"ecosystem:\nevolution:",
       "e.yaml:2: evolution: an experiment has `ecosystem` or `evolution`, not both"},
      {"ecosystem:\n  fod: 3", "e.yaml:2: ecosystem.fod: unknown key; did you mean `food`?"},
      {"ecosystem:\ndays: 3", "e.yaml:2: days: unknown key here; did you mean `ecosystem.days`?"},
      {"ecosystem: {food:3}", "e.yaml:1: ecosystem.food:3: put a space after the colon"},
      {"ecosystem:\n  food: 1\n  food: 2",
       "e.yaml:3: ecosystem.food: duplicate key, also on line 2"},
      {"ecosystem:\n  food: 1\n  FOOD: 2",
       "e.yaml:3: ecosystem.food: duplicate key, also on line 2"},
      {"ecosystem:\n  food: 1\necosystem.food: 2", "e.yaml:3: ecosystem.food: duplicate key"},
      {"{\"ecosystem\": {},\n\"seed\": 1,\n\"seed\": 2}",
       "e.yaml:3: seed: duplicate key, also on line 2"},
      {"{\"ecosystem\": {\"food\": 1\n\"days\": 2}}", "e.yaml:2: ecosystem: not valid JSON"},
      {"ecosystem:\n\tfood: 1", "e.yaml:2: this line is indented with a tab"},
      {"ecosystem:\n  meal_time: .nan",
       "e.yaml:2: ecosystem.meal_time: expected a number, but found `.nan`"},
      {"ecosystem:\n  meal_time: 1e999", "e.yaml:2: ecosystem.meal_time: must be from 0 to 10000"},
      {"ecosystem:\n  meal_time: 1,5",
       "e.yaml:2: ecosystem.meal_time: expected a number, but found `1,5`; write 1.5"},
      {"ecosystem:\n  food: -1",
       "e.yaml:2: ecosystem.food: must be a whole number from 0 to 1000000, but is `-1`"},
      {"ecosystem:\n  food: 1.5", "e.yaml:2: ecosystem.food: must be a whole number"},
      {"ecosystem:\n  food:\n  days: 3",
       "e.yaml:2: ecosystem.food: expected a number, but found nothing"},
      {"ecosystem:\n  tick_rate: 0", "e.yaml:2: ecosystem.tick_rate: must be above 0"},
      {"ecosystem:\n  mixing: wild", "e.yaml:2: ecosystem.mixing: expected `spatial` or `random`"},
      {"ecosystem:\n  population:\n    seker: 1",
       "e.yaml:3: ecosystem.population.seker: unknown species; did you mean `seeker`?"},
      {"ecosystem:\n  species: {=cmd: {}}",
       "e.yaml:2: ecosystem.species.=cmd: a species' name starts with a letter"},
      {"ecosystem:\n  species: {NA: {}}", "e.yaml:2: ecosystem.species.NA: tables would not"},
      {"ecosystem.species.titan:\n  colour: #ff0000",
       "e.yaml:2: ecosystem.species.titan.colour: expected a colour such as \"#50b6c9\", in "
       "quotes"},
      {"ecosystem:\n  days: 5\n  world_size: 12",
       "e.yaml:3: ecosystem.world_size: 12 leaves no room"},
      {"ecosystem:\n  days: 5\n  start_margin: 60",
       "e.yaml:3: ecosystem.world_size: 100 leaves no room"},
      {"ecosystem:\n  events:\n    - {day: 1}\n    - {food: 1}",
       "e.yaml:4: ecosystem.events.1: needs a `day`"},
      {"evolution:\n  physics:\n    physics_rate: 100",
       "e.yaml:3: evolution.physics.physics_rate: "},
      {"ecosystem:\n---\nseed: 2", "e.yaml:3: a second document"},
      {"ecosystem:\nname: \"a\nreplicates: 100\n",
       "e.yaml:3: name: not valid YAML: a quote is never closed"},
      {"ecosystem: !include other.yaml", "e.yaml:1: ecosystem: unknown tag `!include`"},
      {"ecosystem:\nname: a\x04\nseed: 2", "e.yaml:2: found the control character 0x04"},
      {"ecosystem:\ntimeout: soon", "e.yaml:2: timeout: expected a time such as"},
      {"ecosystem:\nreplicates: 50\nstop_when:\n  measure: final_seker\n  half_width: 1",
       "e.yaml:4: stop_when.measure: unknown measure; did you mean `final_seeker`?"},
      {"ecosystem:\nstop_when: {measure: coexistence, half_width: 1}",
       "e.yaml:2: stop_when: `replicates` is the maximum"},
      {"ecosystem:\nstop_when: {measure: coexistence}", "e.yaml:2: stop_when.half_width: missing"},
  });
}

TEST(Reader, RefusesRunawayInput) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) {
    absl::StrAppend(&bomb, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, ", *a", i - 1, "]\n");
  }
  EXPECT_THAT(Refusal(bomb), HasSubstr("aliases expand to more than 100000 values"));
  EXPECT_THAT(Refusal("a: &a [*a]"), HasSubstr("alias stands within what it refers to"));
  for (const char* start : {"", "a: "}) {
    EXPECT_THAT(Refusal(start + std::string(5000, '[')), HasSubstr("nested more than 32 levels"));
  }
  EXPECT_THAT(Refusal("a: " + std::string(3 << 20, 'x')), HasSubstr("limit of 2 MiB"));
  EXPECT_THAT(MessageOf(ReadExperimentFile("/dev/zero").status()), HasSubstr("limit of 64 MiB"));
}

TEST(Reader, GivesFormsTheKeyAtFault) {
  const Fault fault =
      FaultOf(TryRead("{\"ecosystem\": {\"events\": [\n{\"day\": -1\n}]}}").status());
  EXPECT_EQ(fault.file, "e.yaml");
  EXPECT_EQ(fault.line, 2);
  EXPECT_EQ(fault.key, "ecosystem.events.0.day");
  EXPECT_THAT(fault.cause, StartsWith("must be a whole number"));
  EXPECT_EQ(FaultOf(absl::InternalError("other")).cause, "other");
}

TEST(Overrides, SetAnyKey) {
  EXPECT_EQ(Canonical("timeout: 5m\necosystem: {events: [{day: 1}]}", {},
                      {"seed=3", "food=7", "Ecosystem.Population.Swift=1",
                       "ecosystem.events[0].day=2", "timeout=", "name=a: b",
                       "species.titan.colour=#102030", "record={every: 5}", "sweep.days=[1, 2]"}),
            Canonical("{seed: 3, name: 'a: b', record.every: 5, sweep: {ecosystem.days: [1, 2]}, "
                      "ecosystem: {food: 7, "
                      "events: [{day: 2}], species.titan.colour: '#102030', population: {seeker: "
                      "25, raider: 25, swift: 1, titan: 25}}}"));
  EXPECT_THAT(Headcounts(Read("ecosystem:", {}, {"population={raider: 4}"})),
              ElementsAre(0, 4, 0, 0));
  EXPECT_THAT(Refusal("ecosystem:", {}, {"food"}), StartsWith("--set: expected KEY=VALUE"));
  EXPECT_THAT(Refusal("ecosystem:", {}, {"ecosystem.food=x"}),
              StartsWith("--set: ecosystem.food: expected a number"));
  EXPECT_THAT(Refusal("ecosystem:", {}, {"events.0.day=1"}), HasSubstr("has no item 0"));
}

TEST(Refusals, EscapeBytesThatAreNotUtf8) {
  EXPECT_THAT(Refusal("ecosystem:", {}, {"sweep.x\xcb=[1"}),
              StartsWith(R"(--set: sweep.x\xcb: not valid YAML)"));
  const Fault fault =
      FaultOf(ReadExperiment("ecosystem: {food: x}", {.file_name = "x\xff.yaml"}).status());
  EXPECT_EQ(fault.file, R"(x\xff.yaml)");
  EXPECT_EQ(fault.line, 1);
  EXPECT_EQ(fault.key, "ecosystem.food");
}

TEST(Overrides, WinOverASweep) {
  const std::string sweep =
      "ecosystem:\nsweep: {food: [1, 2], population: [{seeker: 1}, {seeker: 2}]}";
  const Design pinned = Read(sweep, {}, {"ecosystem.food=9"});
  EXPECT_EQ(pinned.conditions(), 2);
  EXPECT_EQ(pinned.Settings(1)->ecosystem().food(), 9);
  EXPECT_EQ(Read(sweep, {}, {"sweep.food=[1, 2, 3]"}).conditions(), 6);
  EXPECT_EQ(Read(sweep, {}, {"sweep="}).conditions(), 1);
  EXPECT_THAT(Refusal(sweep, {}, {"population.titan=1"}), HasSubstr("would undo"));
}

TEST(Reader, FindsFilesBesideTheExperimentOnlyWhenReadFromAPath) {
  const std::filesystem::path folder = absl::StrCat(::testing::TempDir(), "deme reader ", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "legs.txt") << "333\n404\n";
  std::ofstream(folder / "my study.yaml") << "evolution: {body: legs.txt}";
  const absl::StatusOr<Design> design = ReadExperimentFile(folder / "my study.yaml");
  ASSERT_TRUE(design.ok()) << design.status();
  EXPECT_EQ(design->experiment().name(), "my study");
  EXPECT_EQ(design->experiment().evolution().width(), 3);

  const std::string path = folder / "legs.txt";
  EXPECT_THAT(MessageOf(ReadExperiment("evolution.body: " + path).status()),
              HasSubstr("cannot be opened from here"));
  v1::Experiment sent;
  sent.mutable_evolution();
  sent.add_sweep()->set_key("evolution.body");
  sent.mutable_sweep(0)->add_values("\"" + path + "\"");
  EXPECT_THAT(MessageOf(Design::Create(sent).status()), HasSubstr("cannot be opened from here"));
  std::filesystem::remove_all(folder);
  EXPECT_THAT(MessageOf(ReadExperimentFile(path).status()), HasSubstr("No such file"));
}

TEST(Create, ChecksAndCompletesAMessage) {
  v1::Experiment experiment;
  experiment.set_name("e");
  experiment.mutable_ecosystem()->set_food(3);
  EXPECT_EQ(ExperimentJson(Design::Create(experiment)->experiment()),
            Canonical("ecosystem.food: 3"));
  experiment.mutable_ecosystem()->set_meal_time(std::nan(""));
  EXPECT_EQ(FaultOf(Design::Create(experiment).status()).key, "ecosystem.meal_time");
  experiment.clear_ecosystem();
  v1::Body& body = *experiment.mutable_evolution()->mutable_body();
  body.set_cells(std::string(1000, 3));
  EXPECT_EQ(FaultOf(Design::Create(experiment).status()).key, "evolution.body");
}

TEST(Population, LeavesOutTheSameSpeciesHoweverAFileSpellsIt) {
  const std::string nested = Canonical("ecosystem: {population: {seeker: 50}}");
  EXPECT_EQ(Canonical("ecosystem.population.seeker: 50"), nested);
  EXPECT_EQ(Canonical("ecosystem: {population.seeker: 50}"), nested);
}

}  // namespace
}  // namespace deme::testing
