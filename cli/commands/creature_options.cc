#include "cli/commands/creature_options.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "cli/commands/common_options.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/folder/folder.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/results/selector.h"

namespace deme::cli {
namespace {

constexpr int64_t kMaxHeats = 10'000;

absl::Status TooManyConditions() {
  return Refusal("creatures can be tried in at most ", kMaxHeats, " conditions at once");
}

// A condition of an experiment or, without a design, the defaults.
struct Origin {
  const Design* design = nullptr;
  int64_t condition = 0;
};

absl::StatusOr<Design> ReadDesign(const std::string& path) {
  if (!IsResultFolder(path)) return ReadExperimentFile(path);
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  return folder.design;
}

absl::StatusOr<std::vector<int64_t>> ChosenConditions(const Design& design,
                                                      const std::string& selector) {
  if (!selector.empty()) return results::SelectConditions(design, selector);
  if (design.conditions() > kMaxHeats) return TooManyConditions();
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

absl::StatusOr<v1::Experiment> FittedExperiment(const Origin& origin, const v1::Creature& creature,
                                                bool with_brain) {
  v1::Experiment experiment;
  v1::Evolution& settings = *experiment.mutable_evolution();
  if (origin.design != nullptr) {
    DEME_ASSIGN_OR_RETURN(const auto model, origin.design->SharedSettings(origin.condition));
    settings = model->evolution();
    experiment.set_seed(origin.design->experiment().seed());
  } else if (creature.has_task()) {
    experiment.set_seed(creature.seed());
  }
  settings.clear_body();
  settings.clear_start_from();
  settings.clear_encoding();
  settings.clear_give_up();
  if (with_brain || creature.has_task()) settings = evolution::FittedTo(creature, settings);
  if (with_brain) {
    *settings.mutable_start_from() = creature;
    return experiment;
  }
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
  const size_t place = message.find(kKey);
  return place == std::string::npos
             ? status
             : Refusal(found.Name(), ": ", message.substr(place + kKey.size()));
}

void AddCells(const Design& design, int64_t condition, Heat& heat) {
  const std::vector<std::string> cells = design.Cells(condition);
  for (size_t i = 0; i < cells.size(); ++i) heat.cells.emplace_back(design.columns()[i], cells[i]);
  const std::string label = results::ConditionLabel(design, condition);
  absl::StrAppend(&heat.label, heat.label.empty() || label.empty() ? "" : ",", label);
}

absl::Status CheckHeat(const Heat& heat, const Lineup& lineup) {
  const v1::Evolution& settings = heat.settings;
  if (!settings.has_task() && (lineup.actions || !lineup.draws.empty())) {
    return Refusal(lineup.actions ? "--actions" : "--draws",
                   " needs a task, such as --set evolution.task=Walker-v0");
  }
  DEME_ASSIGN_OR_RETURN(const auto physics, evolution::Physics::For(settings));
  for (const size_t index : heat.creatures) {
    const FoundCreature& found = lineup.creatures[index];
    const absl::Status fits = lineup.actions ? CheckBody(found.creature.body(), settings, *physics)
                                             : CheckCreature(found.creature, settings, *physics);
    if (!fits.ok()) return WithContext(fits, found.Name());
  }
  return absl::OkStatus();
}

absl::Status AddHeats(const Origin& origin, const std::vector<size_t>& alike,
                      const CreatureFlags& flags, Lineup& lineup) {
  DEME_ASSIGN_OR_RETURN(
      const v1::Experiment base,
      FittedExperiment(origin, lineup.creatures[alike.front()].creature, !lineup.actions));
  const absl::StatusOr<Design> overridden = WithOverrides(base, flags.assignments);
  if (!overridden.ok()) return BlamedOn(lineup.creatures[alike.front()], overridden.status());
  const Design& design = *overridden;
  if (design.conditions() > kMaxHeats) return TooManyConditions();
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    DEME_ASSIGN_OR_RETURN(const auto model, design.SharedSettings(condition));
    Heat heat = {.settings = model->evolution(),
                 .seed = design.experiment().seed(),
                 .condition = origin.condition * design.conditions() + condition,
                 .creatures = alike};
    if (origin.design != nullptr) AddCells(*origin.design, origin.condition, heat);
    if (!flags.experiment.empty())
      std::erase_if(heat.cells, [](const auto& cell) { return FollowsCreature(cell.first); });
    AddCells(design, condition, heat);
    DEME_RETURN_IF_ERROR(CheckHeat(heat, lineup));
    lineup.heats.push_back(std::move(heat));
  }
  return absl::OkStatus();
}

// Those that can share their settings, in order of the first of each.
std::vector<std::vector<size_t>> GroupsOf(const std::vector<FoundCreature>& creatures,
                                          bool at_home) {
  const auto key_of = [at_home](const FoundCreature& found) {
    const v1::Creature& creature = found.creature;
    const v1::Experiment* home = at_home && found.home ? &found.home->experiment() : nullptr;
    return std::tuple(home, home == nullptr ? 0 : found.condition, creature.body().width(),
                      creature.body().height(), creature.inputs(), creature.hidden_units(),
                      creature.task(), creature.brain(), creature.seed());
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

absl::StatusOr<std::vector<FoundCreature>> FindChosen(const CreatureFlags& flags,
                                                      const std::vector<std::string>& sources) {
  CreatureChoice choice = flags.choice;
  if (choice.replicate.value_or(0) < 0) return Refusal("--replicate must be 0 or more");
  if (choice.first && choice.population) return Refusal("give --first or --population, not both");
  choice.body_will_do = !flags.actions.empty();
  if (!flags.experiment.empty()) choice.condition.clear();
  std::vector<FoundCreature> all;
  for (const std::string& source : sources) {
    if (!choice.condition.empty() && !IsResultFolder(source))
      return Refusal("--condition needs --experiment");
    DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> found, FindCreatures(source, choice));
    std::ranges::move(found, std::back_inserter(all));
  }
  for (FoundCreature& found : all) {
    if (!found.home) found.replicate = choice.replicate.value_or(found.creature.replicate());
  }
  return all;
}

absl::StatusOr<evolution::Actions> ActionsFor(const std::vector<FoundCreature>& creatures,
                                              const std::string& path) {
  if (creatures.size() > 1)
    return Refusal("--actions drives one body, but there are ", creatures.size());
  const voxel::Body body = evolution::BodyOf(creatures.front().creature.body());
  DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(path));
  return ReadActions(bytes, path,
                     static_cast<int>(std::ranges::count_if(body.cells, voxel::IsMuscle)));
}

absl::StatusOr<Lineup> LineUp(const CreatureFlags& flags, std::vector<FoundCreature> creatures) {
  Lineup lineup = {.creatures = std::move(creatures)};
  DEME_ASSIGN_OR_RETURN(lineup.draws, ParseDraws(flags.draws));
  if (!flags.actions.empty()) {
    DEME_ASSIGN_OR_RETURN(lineup.actions, ActionsFor(lineup.creatures, flags.actions));
  }
  const auto groups = GroupsOf(lineup.creatures, flags.experiment.empty());
  if (flags.experiment.empty()) {
    for (const std::vector<size_t>& alike : groups) {
      const FoundCreature& first = lineup.creatures[alike.front()];
      DEME_RETURN_IF_ERROR(
          AddHeats({first.home ? &*first.home : nullptr, first.condition}, alike, flags, lineup));
    }
    return lineup;
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadDesign(flags.experiment));
  DEME_RETURN_IF_ERROR(CheckHasCreatures(design, flags.experiment));
  DEME_ASSIGN_OR_RETURN(const auto conditions, ChosenConditions(design, flags.choice.condition));
  for (const int64_t condition : conditions) {
    for (const std::vector<size_t>& alike : groups)
      DEME_RETURN_IF_ERROR(AddHeats({&design, condition}, alike, flags, lineup));
    if (lineup.heats.size() > groups.size() * kMaxHeats) return TooManyConditions();
  }
  return lineup;
}

}  // namespace

evolution::Trial Lineup::TrialOf(size_t creature, const Heat& heat) const {
  return {evolution::GenomeOf(creatures[creature].creature),
          {heat.seed, static_cast<uint64_t>(creatures[creature].replicate)},
          actions ? &*actions : nullptr,
          draws};
}

void CreatureFlags::AddTo(Command& command) {
  command.options.insert(
      command.options.end(),
      {{"--experiment", "FILE",
        "An experiment file or result folder, whose task, terrain, objective and physics replace "
        "the creature's own or the defaults. `evaluate` takes its noise too.",
        &experiment},
       {"--condition", "CONDITION",
        "Of --experiment, or else of a result folder: a number, a name or KEY=VALUE.",
        &choice.condition},
       {"--replicate", "N",
        "Which run of a result folder. For a file, the run whose random draws a trial has.",
        &choice.replicate},
       {"--first", "", "The first generation's champion, not the best.", &choice.first},
       {"--population", "", "A result folder's last generation, not its champion.",
        &choice.population},
       {"--id", "N", "Which creature of a population.", &choice.id},
       {"--actions", "FILE",
        "In a task, drive the muscles from this CSV or .npy file, with a row for each step and a "
        "column for each muscle.",
        &actions},
       {"--draws", "N,N", "A task's random choices, in place of those of the seed.", &draws},
       SetOption(&assignments)});
}

absl::StatusOr<Lineup> CreatureFlags::Read(const std::vector<std::string>& sources) const {
  DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> creatures, FindChosen(*this, sources));
  return LineUp(*this, std::move(creatures));
}

absl::StatusOr<Lineup> CreatureFlags::ReadOne(const std::string& source) const {
  DEME_ASSIGN_OR_RETURN(std::vector<FoundCreature> creatures, FindChosen(*this, {source}));
  if (creatures.front().condition != creatures.back().condition) {
    return Refusal(source, ": give --condition, from 0 to ",
                   creatures.front().home->conditions() - 1);
  }
  const auto fittest = std::ranges::max_element(creatures, {}, [](const FoundCreature& found) {
    return std::pair(found.creature.has_fitness(), found.creature.fitness());
  });
  DEME_ASSIGN_OR_RETURN(Lineup lineup, LineUp(*this, {std::move(*fittest)}));
  if (lineup.heats.size() == 1) return lineup;
  return Refusal("this gives ", lineup.heats.size(),
                 " conditions; choose one with --condition, or set single values");
}

}  // namespace deme::cli
