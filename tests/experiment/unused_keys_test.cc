#include "core/experiment/extension.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

using ::testing::IsEmpty;

constexpr char kIgnored[] = "evolution: {algorithm: afpo, elites: 3}";

v1::Experiment StoredByARelease(const std::string& text) {
  return ReadExperiment(text, {.purpose = {.is_to_run = false}})->experiment();
}

std::string ManifestOf(const v1::Experiment& experiment) {
  return absl::StrCat(R"({"status": "done", "experiment": )", ExperimentJson(experiment), "}");
}

TEST(UnusedKeys, AreRefusedHoweverTheyAreGiven) {
  const std::string afpo = "evolution.algorithm: afpo\n";
  const std::string refusal = "e.yaml:2: evolution.elites: has no effect";
  ExpectRefusals({
      {afpo + "evolution.elites: 3", refusal + ", since it is only for `algorithm: ga`"},
      {afpo + "sweep.elites: [2]", refusal},
      {afpo + "sweep.elites: {from: 1, to: 9}", refusal},
      {afpo + "conditions: [{elites: 1}, {}]", refusal},
      {afpo + "sample.factors.elites: [1, 9]", refusal},
      {afpo + "optimize: {maximize: best_fitness, factors.elites: [1, 9]}", refusal},
      {"sweep.algorithm: [afpo, cma_es]\nevolution.elites: 3", refusal + " in any condition,"},
      {"evolution:\nconditions: [{}, {algorithm: afpo, elites: 3}]",
       refusal + " in any condition that sets it"},
      {afpo + "sweep.elites: [1, 3]\nsweep.physics.gravity: {from: 1, to: 100, step: 0.00001}",
       refusal},
  });
  for (const char* assignment : {"elites=3", "elites=2"})
    EXPECT_THAT(Refusal(afpo, {}, {assignment}), StartsWith("--set: evolution.elites: has no"));
  EXPECT_THAT(Refusal(afpo + "conditions: c.csv", {{"c.csv", "name,elites\na,\nb,3"}}),
              StartsWith("c.csv:3: evolution.elites: has no effect"));
}

TEST(UnusedKeys, OneConditionThatUsesAKeyIsEnough) {
  for (const char* text : {
           "evolution.algorithm: afpo\nevolution.elites: 2",
           "evolution: {terrain: [flat, hurdles], terrain.height: 1}",
           "evolution.afpo.protect_innovation: true\n"
           "optimize: {maximize: best_fitness, factors: {algorithm: [ga, afpo], evolve_body: "
           "[true, false]}}",
           "evolution.elites: 3\nsweep.algorithm: [afpo, ga]",
           "evolution:\nsweep: {algorithm: [afpo, ga], elites: [1, 3]}",
           "evolution:\nconditions: [{algorithm: afpo, elites: 3}, {elites: 3}]",
           "evolution.terrain: [flat, hurdles]\nsweep.terrain.height: [1, 2]",
           "evolution.terrain: {kind: hurdles, height: 1}\nsweep.terrain: [flat, slope]",
           "ecosystem.heredity.max_speed: 9\nsample.factors.heredity.speed_step: [0, 1]",
           "ecosystem.heredity.max_speed: 9\n"
           "optimize: {maximize: final_seeker, factors.heredity.speed_step: [0, 1]}",
           "ecosystem: {population.seeker: 5, species.seeker.mutates_to.titan: 0.1}\n"
           "sweep.species.titan.speed: [1, 2]",
       }) {
    EXPECT_THAT(Read(text).Warnings(), IsEmpty()) << text;
  }
}

TEST(UnusedKeys, AnOverrideCanTakeBackWhatTheFileSays) {
  for (const char* text : {"evolution.elites: 3", "evolution:\nsweep.elites: [1, 3]"}) {
    EXPECT_THAT(Refusal(text, {}, {"algorithm=afpo"}), HasSubstr("evolution.elites: has no"));
    EXPECT_EQ(Canonical(text, {}, {"algorithm=afpo", "elites=2"}),
              Canonical("evolution.algorithm: afpo"));
  }
  Read("evolution.terrain: [flat, {kind: hurdles, height: 1}]", {}, {"terrain=flat"});
}

TEST(UnusedKeys, AreFoundOutsideTheModelsToo) {
  ExpectRefusals({
      {"ecosystem:\nreplicates: 5\nconditions: [{replicates: 2}]", "e.yaml:2: replicates: has no"},
      {"ecosystem:\nsample: {levels: 6, factors.food: [1, 9]}", "e.yaml:2: sample.levels: has no"},
      {"episode: {task: Walker-v0, body: [[3]], actions: [[1]]}\nrecord.every: 2",
       "e.yaml:2: record.every: has no"},
      {"program: {command: [sim], python: pypy}", "e.yaml:1: program.python: has no"},
  });
}

TEST(UnusedKeys, SpareStoredJobs) {
  const v1::Experiment stored = StoredByARelease(kIgnored);
  EXPECT_TRUE(Design::Create(stored).ok());
  EXPECT_TRUE(Extended(stored, {.replicates = 2}).ok());
  EXPECT_TRUE(ReadExperiment(kIgnored, {.purpose = {.continues = stored}}).ok());
  EXPECT_THAT(TryRead(ManifestOf(stored))->Warnings(),
              ElementsAre(HasSubstr("evolution.elites: has no effect")));
  EXPECT_THAT(Refusal(ManifestOf(stored), {}, {"tournament=5"}), StartsWith("--set: evolution.t"));

  const std::string counted = "ecosystem:\nconditions: [{replicates: 2}]";
  EXPECT_THAT(
      MessageOf(ReadExperiment(counted, {.overrides = {"replicates=9"},
                                         .purpose = {.continues = StoredByARelease(counted)}})
                    .status()),
      StartsWith("--set: replicates: has no effect"));
}

TEST(UnusedKeys, AreFoundInATasksRules) {
  const std::string task =
      "evolution: {task: Walker-v0, rules: {reward: a, constants.a: 1, senses: [floor]}}\n";
  Read(task + "sweep.rules.constants.a: [1, 2]");
  ExpectRefusals(
      {{task + "sweep.rules.constants.b: [1, 2]",
        "e.yaml:2: evolution.rules.constants.b: has no effect"},
       {task + "sweep.rules.sight: [1, 2]", "e.yaml:2: evolution.rules.sight: has no effect"}});
}

TEST(Algorithms, AreComparedOnlyOnOneProblem) {
  const std::string text = "evolution.body: 33|44\nsweep.algorithm: [ga, cma_es]";
  EXPECT_THAT(Refusal(text), StartsWith("e.yaml:2: evolution.algorithm: `cma_es` keeps a given"));
  Read(text, {}, {"evolve_body=false"});
  Read("evolution: {algorithm: cma_es, body: 33|44, evolve_body: false}");
}

TEST(Archives, TakeAMeasureAsAnAxis) {
  const Design design = Read(
      "evolution: {task: Walker-v0, algorithm: map_elites, rules.measures.peak: highest(robot.y),"
      " map_elites: {x: peak, x_max: 2}}\nsweep.map_elites.x: [rigid_share, peak]");
  EXPECT_FALSE(design.Settings(0)->evolution().map_elites().has_x_measure());
  EXPECT_EQ(design.Settings(1)->evolution().map_elites().x_measure(), "peak");
  EXPECT_THAT(design.Cells(1), ElementsAre("peak"));
}

TEST(FormerDefaults, HoldForWhatWasStoredAndForNothingElse) {
  const auto checks = [](const absl::StatusOr<Design>& design) {
    return design.value().experiment().evolution().checks();
  };
  const v1::Experiment today = Read("evolution:").experiment();
  v1::Experiment released = today;
  released.mutable_evolution()->clear_checks();
  EXPECT_TRUE(checks(TryRead("evolution:")));
  EXPECT_TRUE(checks(ReadNewExperiment(released)));
  EXPECT_FALSE(checks(Design::Create(released)));
  EXPECT_FALSE(checks(TryRead(ManifestOf(released))));
  EXPECT_TRUE(checks(TryRead(ManifestOf(released), {}, {"checks=true"})));
  EXPECT_FALSE(checks(TryRead(ExperimentYaml(Design::Create(released)->experiment()))));
  // Once it has been extended, it is stored with the key.
  for (const v1::Experiment& stored : {today, released, *Extended(released, {.replicates = 2})}) {
    const absl::StatusOr<Design> resumed =
        ReadExperiment("evolution:\nreplicates: 3", {.purpose = {.continues = stored}});
    EXPECT_EQ(checks(resumed), checks(Design::Create(stored)));
    EXPECT_EQ(CheckContinues(stored, resumed->experiment()), absl::OkStatus());
  }
  // Any other key that a file has lost is a change.
  const v1::Experiment larger = Read("evolution.population: 80").experiment();
  EXPECT_FALSE(
      CheckContinues(larger,
                     ReadExperiment("evolution:", {.purpose = {.continues = larger}})->experiment())
          .ok());
}

TEST(Parameters, ThoseThatAreListedAreAllThatThereAre) {
  const std::string listed = "program: {command: [sim], parameters: {beta: 1, gamma: 2}}\n";
  const std::string refusal = "program.parameters.bta: unknown name; did you mean `beta`?";
  for (const char* design :
       {"sweep.parameters.bta: [1, 2]", "sweep.parameters.bta: {from: 1, to: 3, step: 1}",
        "conditions: [{parameters: {bta: 1}}]", "sample.factors.parameters.bta: [1, 2]",
        "optimize: {minimize: x, factors.parameters.bta: [1, 2]}"}) {
    EXPECT_THAT(Refusal(listed + design), StartsWith("e.yaml:2: " + refusal));
    EXPECT_TRUE(Design::Create(StoredByARelease(listed + design)).ok());
  }
  EXPECT_THAT(Refusal(listed, {}, {"parameters.bta=3"}), StartsWith("--set: " + refusal));
  Read(listed + "sweep.parameters.beta: [1, 2]", {}, {"parameters.gamma=3"});
  EXPECT_TRUE(TryRead("program.command: [sim]\nsweep.parameters.a: [1]", {},
                      {"parameters.b=1", "parameters.c=1"})
                  .ok());
}

}  // namespace
}  // namespace deme::testing
