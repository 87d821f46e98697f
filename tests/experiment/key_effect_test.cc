// Every key of the schema, in every kind of run: another value changes the results or is refused,
// and what is refused for having no effect really has none.

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/base/number_text.h"
#include "core/experiment/schema.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

// A tiny run may hide an effect by chance, but not with all of these seeds.
constexpr int kSeeds = 6;

constexpr char kSlab[] = R"({"grid_width": 12, "grid_height": 1, "objects": {"ground": {
    "indices": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], "types": [5, 2, 2, 2, 5, 5, 5, 5, 5, 5, 5, 5]}}})";

// For keys whose other values do not follow from the schema, by their last part. One with no values
// says where results come from or how they look, and not what they are.
const std::map<std::string, std::vector<std::string>> kOtherValues = {
    {"actions", {"[[1.5, 0.7]]"}},
    {"body", {"[[3, 4], [1, 2]]", "[[4, 3]]"}},
    {"colour", {}},
    {"creature", {}},
    {"endings", {"[{name: soon, when: step > 0, bonus: 1}]"}},
    {"factors", {"{food: [10, 50]}"}},
    {"file", {R"({rows: ["....#.......", "############"]})"}},
    {"maximize", {"final_raider"}},
    // At its own length, PPO would train for minutes. `AddTrainings` starts from it instead.
    {"method", {"cma_es"}},
    {"minimize", {"final_raider"}},
    {"reward", {"effort"}},
    {"robots", {}},
    {"senses", {"[velocity, orientation]"}},
    {"start", {"[2, 3]"}},
    {"start_from", {}},
    {"task", {"Carrier-v0"}},
    {"world", {kSlab}},
    {"worlds", {}},
    {"x_measure", {"cost"}},
    {"y_measure", {"cost"}},
};

std::vector<std::string> ValuesToTry(const KeyInfo& key) {
  const auto listed = kOtherValues.find(key.path.substr(key.path.rfind('.') + 1));
  if (key.path.ends_with("measures.<name>")) return {"highest(robot.y)"};
  if (listed != kOtherValues.end() && key.type != "number") return listed->second;
  // The others would train for minutes. `AddTrainings` starts from them instead.
  if (key.path == "evolution.algorithm") return {"ga", "afpo", "map_elites", "cma_es", "ppo"};
  if (key.type == "choice") return key.choices;
  if (key.type == "boolean") return {"true", "false"};
  if (key.type == "integer") return {"1", "2", "5", "0", "8", "60", "480"};
  EXPECT_EQ(key.type, "number") << "kOtherValues needs values for " << key.path;
  const double usual = key.default_value.empty() ? 1 : std::stod(key.default_value);
  std::vector<std::string> values;
  for (const double value : {usual / 2, usual * 1.25, 0.0001, 0.1, 1.0, 6.0})
    values.push_back(NumberText(value));
  return values;
}

// What the tables of one run are made from.
std::string ResultsOf(const Design& design, int seed) {
  v1::Task task;
  v1::BlockTask& block = *task.mutable_block();
  *block.mutable_model() = *design.Settings(0);
  *block.mutable_record() = design.experiment().record();
  block.set_seed(seed);
  block.mutable_block()->set_runs(1);
  block.set_end_step(LengthOf(block.model()) + 1);
  Watch watch;
  v1::Stretch stretch = Execute(task, watch).value().stretch();
  stretch.clear_states();
  stretch.clear_hashes();
  return stretch.SerializeAsString();
}

// For a key whose effect takes more than a tiny run, the overrides that let it show.
using Stages = std::map<std::string, std::vector<std::string>>;

const Stages kOwnPhysicsStages = {
    {"evolution.physics.max_penetration",
     {"body=none", "width=5", "height=5", "population=32", "trial_time=2", "generations=0"}},
    // Without friction only rounding moves a creature, and a finer step does not repeat that.
    {"evolution.checks", {"physics.friction=0"}},
    // These call for a final even where they end no trial, and so does noise.
    {"evolution.give_up.after", {"noise.muscles=0.5"}},
    {"evolution.give_up.on_penetration", {"noise.muscles=0.5"}},
};

const Stages kTaskStages = {
    // A long fall drives a corner into the floor.
    {"evolution.give_up.on_penetration",
     {"rules.start=[5, 95]", "rules.steps=250", "generations=0"}},
    // The score is as sensitive to the start as a chaotic one.
    {"evolution.champion_trials",
     {"body=33|44", "rules.start=[2, 5]", "rules.reward=1e7 * (robot.x - 0.3)", "generations=0"}},
    // Noise earns most of the score.
    {"evolution.noiseless_final", {"noise.muscles=5", "rules.reward=effort"}},
};

struct Kind {
  std::string name;
  // That of the keys to try.
  std::string section;
  std::string text;
  Stages stages = {};
};

void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

// An experiment that keys are changed in.
class Baseline {
 public:
  Baseline(std::string text, std::vector<std::string> overrides)
      : text_(std::move(text)), overrides_(std::move(overrides)) {}

  void Check(const KeyInfo& key) {
    const std::string path = absl::StrReplaceAll(key.path, {{"<n>", "0"},
                                                            {"to.<species>", "to.seeker"},
                                                            {"shares.<species>", "shares.seeker"},
                                                            {"<species>", "raider"},
                                                            {"<name>", "cost"}});
    std::vector<Design> accepted;
    for (const std::string& value : ValuesToTry(key)) {
      const absl::StatusOr<Design> changed = With({path + "=" + value}, /*is_to_run=*/true);
      if (changed.ok() && Differs(*changed)) {
        if (ChangesResults(*changed, 0)) return;
        accepted.push_back(*changed);
      }
      if (!absl::StrContains(changed.status().message(), path + ": has no effect")) continue;
      const Design forced = With({path + "=" + value}, /*is_to_run=*/false).value();
      if (!Differs(forced)) continue;
      EXPECT_FALSE(ChangesResults(forced, 0)) << changed.status().message();
      return;
    }
    for (int seed = 1; seed < kSeeds; ++seed) {
      if (std::ranges::any_of(accepted,
                              [&](const Design& one) { return ChangesResults(one, seed); }))
        return;
    }
    EXPECT_TRUE(accepted.empty())
        << path << " is accepted and changes nothing; it needs a rule in its model's WhyUnused";
  }

 private:
  absl::StatusOr<Design> With(std::vector<std::string> more, bool is_to_run) const {
    more.insert(more.begin(), overrides_.begin(), overrides_.end());
    return ReadExperiment(text_, {.overrides = more, .purpose = {.is_to_run = is_to_run}});
  }

  bool Differs(const Design& other) const {
    return other.experiment().SerializeAsString() != design_.experiment().SerializeAsString();
  }

  bool ChangesResults(const Design& changed, int seed) {
    if (!results_.contains(seed)) results_[seed] = ResultsOf(design_, seed);
    return ResultsOf(changed, seed) != results_[seed];
  }

  std::string text_;
  std::vector<std::string> overrides_;
  Design design_ = With({}, /*is_to_run=*/true).value();
  std::map<int, std::string> results_;
};

class KeyEffect : public ::testing::TestWithParam<Kind> {};

TEST_P(KeyEffect, AnotherValueChangesTheResultsOrIsRefused) {
  const Kind& kind = GetParam();
  Baseline usual(kind.text, {});
  int keys = 0;
  for (const KeyInfo& key : ExperimentKeys()) {
    const auto is_within = [&key](const KeyInfo& other) {
      return other.path.starts_with(key.path + ".");
    };
    if (!key.path.starts_with(kind.section + ".") ||
        std::ranges::any_of(ExperimentKeys(), is_within))
      continue;
    ++keys;
    if (const auto stage = kind.stages.find(key.path); stage != kind.stages.end()) {
      Baseline(kind.text, stage->second).Check(key);
    } else {
      usual.Check(key);
    }
  }
  EXPECT_GT(keys, 0);
}

std::vector<std::string> ChoicesAt(const std::string& path) {
  return std::ranges::find(ExperimentKeys(), path, &KeyInfo::path)->choices;
}

void AddSearches(std::vector<Kind>& kinds) {
  const auto add = [&](const std::string& name, const std::string& keys) {
    kinds.push_back(
        {name, "evolution",
         "evolution: {population: 6, generations: 2, width: 2, height: 2, " + keys + "}"});
    kinds.back().stages = absl::StrContains(keys, "task:") ? kTaskStages : kOwnPhysicsStages;
  };
  const std::string own = "settle_time: 0.1, trial_time: 0.4, ";
  const std::string task = "task: Walker-v0, rules.steps: 8, champion_trials: 2, ";
  for (const std::string& algorithm : ChoicesAt("evolution.algorithm")) {
    if (algorithm == "ppo" || algorithm == "codesign" || algorithm == "evogym_ga") continue;
    add(algorithm, own + "algorithm: " + algorithm);
    for (const std::string& brain : ChoicesAt("evolution.brain")) {
      if (brain == "policy") continue;
      add(absl::StrCat(algorithm, "_", brain),
          absl::StrCat(task, "noise.muscles: 0.5, algorithm: ", algorithm, ", brain: ", brain));
    }
  }
  // Features so small that a creature meets several.
  for (const std::string& kind : ChoicesAt("evolution.terrain.<n>.kind")) {
    if (kind == "flat") continue;
    std::string keys = "run_up: 0, kind: " + kind;
    if (kind != "slope") keys += ", spacing: 0.5";
    if (kind != "slope" && kind != "gaps") keys += ", height: 0.1";
    if (kind != "slope" && !kind.starts_with("stairs")) keys += ", width: 0.5";
    add(kind, "settle_time: 0, trial_time: 2, terrain: {" + keys + "}");
    kinds.back().section = "evolution.terrain";
  }
  add("fixed_body", own + "body: 33|44, evolve_body: false");
  add("switched_on",
      own + "islands: 2, migration.interval: 1, learning.trials: 3, noise.muscles: 0.5");
  add("giving_up", task + "brain: central, give_up.after: 5");
  add("quiet_task", task + "brain: modular");
}

void AddTrainings(std::vector<Kind>& kinds) {
  Stages stages = kTaskStages;
  stages["evolution.ppo.clip_range"] = {"ppo.learning_rate=0.1"};
  stages["evolution.ppo.end_at_penetration"] = {"rules.start=[5, 95]", "rules.steps=250",
                                                "generations=0",       "ppo.gain=0.1",
                                                "ppo.patience=0",      "ppo.action_repeat=100"};
  const auto add = [&](const std::string& name, const std::string& keys) {
    kinds.push_back(
        {name, "evolution",
         "evolution: {task: Walker-v0, rules.steps: 24, champion_trials: 2, noise.muscles: 0.5, "
         "generations: 2, width: 2, height: 2, brain: policy, ppo: {hidden_units: 4, n_envs: 2, "
         "n_steps: 4, batch_size: 4, eval_steps: 32, patience: 8, gain: 0.001}, " +
             keys + "}",
         stages});
  };
  add("ppo", "algorithm: ppo");
  add("ga_ppo", "population: 4, learning: {method: ppo, steps: 64}");
  // It takes no body, and its noise is enough.
  stages.erase("evolution.champion_trials");
  add("evogym_ga", "algorithm: evogym_ga, population: 6, learning.steps: 64");
}

std::vector<Kind> Kinds() {
  std::vector<Kind> kinds;
  AddSearches(kinds);
  AddTrainings(kinds);
  const std::string small =
      "ecosystem: {days: 6, food: 30, events: [{day: 2, every: 1, add_food: 3}], ";
  kinds.push_back({"spatial", "ecosystem", small + "heredity.speed_step: 1}"});
  kinds.push_back({"random", "ecosystem", small + "mixing: random}"});
  std::string actions = "[0.6, 1.6]";
  for (int step = 1; step < 30; ++step) actions += ", [0.6, 1.6]";
  kinds.push_back({"episode", "episode",
                   "episode: {task: Walker-v0, body: [[3, 4]], actions: [" + actions + "]}"});
  for (const std::string& algorithm : ChoicesAt("optimize.algorithm")) {
    kinds.push_back({"optimize_" + algorithm, "optimize",
                     small +
                         "}\noptimize: {maximize: final_seeker, population: 6, generations: 4, "
                         "factors: {food: [10, 90], meal_time: [0, 4]}, algorithm: " +
                         algorithm + "}"});
  }
  return kinds;
}

INSTANTIATE_TEST_SUITE_P(Schema, KeyEffect, ::testing::ValuesIn(Kinds()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace deme::testing
