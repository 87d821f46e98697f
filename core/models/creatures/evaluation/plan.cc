#include "core/models/creatures/evaluation/plan.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/folder/folder.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/models/creatures/files/trial_keys.h"
#include "core/results/selector.h"

namespace deme::evolution {
namespace {

using google::protobuf::util::MessageDifferencer;

constexpr int64_t kMaxConditions = 10'000;

absl::Status TooManyConditions() {
  return Refusal("creatures can be tried in at most ", kMaxConditions, " conditions at once");
}

// A condition of an experiment or, without a design, the defaults.
struct Origin {
  const Design* design = nullptr;
  int64_t condition = 0;
};

absl::StatusOr<Design> ReadDesign(const std::string& path) {
  if (!IsResultFolder(path)) return ReadExperimentFile(path, {}, {.is_to_run = false});
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  return folder.design;
}

absl::StatusOr<std::vector<int64_t>> ChosenConditions(const Design& design,
                                                      const std::string& selector) {
  if (!selector.empty()) return results::SelectConditions(design, selector);
  if (design.conditions() > kMaxConditions) return TooManyConditions();
  std::vector<int64_t> all(design.conditions());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

absl::StatusOr<std::vector<int>> ParseDraws(const std::string& text) {
  std::vector<int> draws;
  for (const auto part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    if (!absl::SimpleAtoi(part, &draws.emplace_back())) {
      return Refusal("--draws: expected whole numbers with commas between them");
    }
  }
  return draws;
}

// Without the keys that only say how often a champion is tried.
v1::Evolution Undisturbed(v1::Evolution keys) {
  keys.clear_trials();
  if (keys.noise().start() == kNudge) keys.clear_noise();
  return keys;
}

// Where a creature was bred, it gets the trials that gave its fitness.
v1::Evolution SettingsIn(const v1::Evolution& condition, const v1::Creature& creature) {
  v1::Evolution settings = TrialKeysOf(condition);
  const bool is_home =
      condition.task() == creature.task() &&
      MessageDifferencer::Equals(Undisturbed(settings), Undisturbed(creature.settings()));
  if (is_home && creature.settings().trials() >= settings.trials()) settings = creature.settings();
  settings.set_checks(condition.checks() && creature.settings().has_checks());
  if (!condition.has_task()) return settings;
  settings.set_task(condition.task());
  if (condition.has_worlds()) *settings.mutable_worlds() = condition.worlds();
  return settings;
}

absl::StatusOr<v1::Experiment> FittedExperiment(const Origin& origin, const v1::Creature& creature,
                                                bool with_brain) {
  v1::Experiment experiment;
  v1::Evolution& settings = *experiment.mutable_evolution();
  if (origin.design != nullptr) {
    DEME_ASSIGN_OR_RETURN(const auto model, origin.design->SharedSettings(origin.condition));
    settings = SettingsIn(model->evolution(), creature);
    experiment.set_seed(origin.design->experiment().seed());
    if (with_brain || creature.has_task()) settings = FittedTo(creature, settings);
  } else if (creature.has_task() || with_brain) {
    settings = SettingsOf(creature);
    if (creature.has_task()) experiment.set_seed(creature.seed());
  }
  // Given actions get the benchmark's own score.
  if (!with_brain) settings.set_checks(false);
  if (!with_brain && origin.design == nullptr) settings = Undisturbed(settings);
  if (with_brain) {
    *settings.mutable_start_from() = creature;
    return experiment;
  }
  settings.clear_brain();
  *settings.mutable_body() = creature.body();
  settings.set_width(creature.body().width());
  settings.set_height(creature.body().height());
  return experiment;
}

// Whatever an experiment says of these keys, the creature decides them.
bool FollowsCreature(const std::string& key) {
  constexpr std::array kKeys = {
      "evolution.body",  "evolution.start_from",   "evolution.width",        "evolution.height",
      "evolution.brain", "evolution.hidden_units", "evolution.ground_senses"};
  return std::ranges::count(kKeys, key) > 0;
}

// The reader knows the creature as a key that the user has not given.
absl::Status BlamedOn(const FoundCreature& found, const absl::Status& status) {
  constexpr std::string_view kKey = "evolution.start_from: ";
  const std::string message = MessageOf(status);
  if (message.starts_with("evolution.rules") || message.starts_with("evolution.world:"))
    return WithContext(status, found.Name());
  const size_t place = message.find(kKey);
  return place == std::string::npos
             ? status
             : Refusal(found.Name(), ": ", message.substr(place + kKey.size()));
}

void AddCells(const Design& design, int64_t condition, TrialGroup& group) {
  const std::vector<std::string> cells = design.Cells(condition);
  for (size_t i = 0; i < cells.size(); ++i) group.cells.emplace_back(design.columns()[i], cells[i]);
  const std::string label = results::ConditionLabel(design, condition);
  absl::StrAppend(&group.label, group.label.empty() || label.empty() ? "" : ",", label);
}

absl::Status CheckGroup(const TrialGroup& group, const TrialPlan& plan) {
  if (!group.setup.scene && (plan.actions || !plan.draws.empty())) {
    return Refusal(plan.actions ? "--actions" : "--draws",
                   " needs a task, such as --set evolution.task=Walker-v0");
  }
  const auto physics = Physics::For(group.setup);
  for (const size_t index : group.creatures) {
    const FoundCreature& found = plan.creatures[index];
    const absl::Status fits = plan.actions ? CheckBody(found.creature.body(), *physics)
                                           : CheckCreature(found.creature, *physics);
    if (!fits.ok()) return WithContext(fits, found.Name());
  }
  return absl::OkStatus();
}

absl::Status CheckAllIsHeeded(const v1::Evolution& settings, const v1::Evolution& base,
                              const TrialRequest& request) {
  if (const std::string key = KeyOfSearchIn(settings); !key.empty())
    return Refusal("--set: evolution.", key, ": has no effect, since only a search uses it");
  const bool adds_noise = !MessageDifferencer::Equivalent(settings.noise(), base.noise());
  if (!request.is_one_plain_trial || (!adds_noise && settings.trials() == base.trials()))
    return absl::OkStatus();
  return Refusal("--set: evolution.", adds_noise ? "noise" : "trials",
                 ": has no effect, since this shows one trial without noise");
}

absl::Status AddGroups(const Origin& origin, const std::vector<size_t>& alike,
                       const TrialRequest& request, TrialPlan& plan) {
  DEME_ASSIGN_OR_RETURN(
      const v1::Experiment base,
      FittedExperiment(origin, plan.creatures[alike.front()].creature, !plan.actions));
  const absl::StatusOr<Design> overridden = WithOverrides(base, request.assignments);
  if (!overridden.ok()) return BlamedOn(plan.creatures[alike.front()], overridden.status());
  const Design& design = *overridden;
  if (design.conditions() > kMaxConditions) return TooManyConditions();
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    DEME_ASSIGN_OR_RETURN(const auto model, design.SharedSettings(condition));
    TrialGroup group = {.settings = model->evolution(),
                        .seed = design.experiment().seed(),
                        .condition = origin.condition * design.conditions() + condition,
                        .creatures = alike};
    DEME_RETURN_IF_ERROR(CheckAllIsHeeded(group.settings, base.evolution(), request));
    DEME_ASSIGN_OR_RETURN(group.setup, SetupOf(group.settings));
    if (origin.design != nullptr) AddCells(*origin.design, origin.condition, group);
    if (!request.experiment.empty())
      std::erase_if(group.cells, [](const auto& cell) { return FollowsCreature(cell.first); });
    AddCells(design, condition, group);
    DEME_RETURN_IF_ERROR(CheckGroup(group, plan));
    plan.groups.push_back(std::move(group));
  }
  return absl::OkStatus();
}

// Those that can share their settings, in order of the first of each.
std::vector<std::vector<size_t>> AlikeAmong(const std::vector<FoundCreature>& creatures,
                                            bool at_home) {
  const auto key_of = [at_home](const FoundCreature& found) {
    const v1::Creature& creature = found.creature;
    const v1::Experiment* home = at_home && found.home ? &found.home->experiment() : nullptr;
    return std::tuple(home, home == nullptr ? 0 : found.condition, creature.body().width(),
                      creature.body().height(), creature.inputs(), creature.hidden_units(),
                      creature.task(), creature.brain(), creature.seed(),
                      creature.settings().SerializeAsString());
  };
  std::map<decltype(key_of(creatures.front())), size_t> places;
  std::vector<std::vector<size_t>> groups;
  for (size_t i = 0; i < creatures.size(); ++i) {
    const auto [entry, is_new] = places.try_emplace(key_of(creatures[i]), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }
  return groups;
}

absl::StatusOr<Actions> ActionsFor(const std::vector<FoundCreature>& creatures,
                                   const std::string& path) {
  if (creatures.size() > 1)
    return Refusal("--actions drives one body, but there are ", creatures.size());
  const voxel::Body body = BodyOf(creatures.front().creature.body());
  DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(path));
  return ReadActions(bytes, path, body.muscles());
}

absl::StatusOr<TrialPlan> PlanFor(const TrialRequest& request,
                                  std::vector<FoundCreature> creatures) {
  TrialPlan plan = {.creatures = std::move(creatures)};
  DEME_ASSIGN_OR_RETURN(plan.draws, ParseDraws(request.draws));
  if (!request.actions.empty()) {
    DEME_ASSIGN_OR_RETURN(plan.actions, ActionsFor(plan.creatures, request.actions));
  }
  const auto kinds = AlikeAmong(plan.creatures, request.experiment.empty());
  if (request.experiment.empty()) {
    for (const std::vector<size_t>& alike : kinds) {
      const FoundCreature& first = plan.creatures[alike.front()];
      DEME_RETURN_IF_ERROR(
          AddGroups({first.home ? &*first.home : nullptr, first.condition}, alike, request, plan));
    }
    return plan;
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadDesign(request.experiment));
  DEME_RETURN_IF_ERROR(CheckHasCreatures(design, request.experiment));
  DEME_ASSIGN_OR_RETURN(const auto conditions, ChosenConditions(design, request.choice.condition));
  for (const int64_t condition : conditions) {
    for (const std::vector<size_t>& alike : kinds)
      DEME_RETURN_IF_ERROR(AddGroups({&design, condition}, alike, request, plan));
    if (plan.groups.size() > kinds.size() * kMaxConditions) return TooManyConditions();
  }
  return plan;
}

}  // namespace

Trial TrialPlan::TrialOf(size_t creature, const TrialGroup& group) const {
  const v1::Creature& own = creatures[creature].creature;
  Trial trial = {GenomeOf(own),
                 {group.seed, static_cast<uint64_t>(creatures[creature].replicate)},
                 actions ? &*actions : nullptr,
                 draws};
  if (draws.empty() && own.task() == group.settings.task() && group.setup.trials == 1)
    trial.draws.assign(own.draws().begin(), own.draws().end());
  return trial;
}

absl::StatusOr<std::vector<FoundCreature>> TrialRequest::Find(
    const std::vector<std::string>& sources) const {
  CreatureChoice chosen = choice;
  if (chosen.replicate.value_or(0) < 0) return Refusal("--replicate must be 0 or more");
  if (chosen.first && chosen.population) return Refusal("give --first or --population, not both");
  chosen.body_will_do |= !actions.empty();
  if (!experiment.empty()) chosen.condition.clear();
  std::vector<FoundCreature> all;
  for (const std::string& source : sources) {
    if (!chosen.condition.empty() && !IsResultFolder(source))
      return Refusal("--condition needs --experiment");
    DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> found, FindCreatures(source, chosen));
    std::ranges::move(found, std::back_inserter(all));
  }
  for (FoundCreature& found : all) {
    if (!found.home) found.replicate = chosen.replicate.value_or(found.creature.replicate());
  }
  return all;
}

absl::StatusOr<TrialPlan> TrialRequest::Read(const std::vector<std::string>& sources) const {
  DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> creatures, Find(sources));
  return PlanFor(*this, std::move(creatures));
}

absl::StatusOr<TrialPlan> TrialRequest::ReadOne(const std::string& source) const {
  DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> creatures, Find({source}));
  if (creatures.front().condition != creatures.back().condition) {
    return Refusal(source, ": give --condition, from 0 to ",
                   creatures.front().home->conditions() - 1);
  }
  const auto fittest = std::ranges::max_element(creatures, {}, [](const FoundCreature& found) {
    return std::pair(found.creature.has_fitness(), found.creature.fitness());
  });
  DEME_ASSIGN_OR_RETURN(TrialPlan plan, PlanFor(*this, {std::move(*fittest)}));
  if (plan.groups.size() == 1) return plan;
  return Refusal("this gives ", plan.groups.size(),
                 " conditions; choose one with --condition, or set single values");
}

}  // namespace deme::evolution
