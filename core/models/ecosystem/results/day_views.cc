#include "core/models/ecosystem/results/day_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/experiment/writer.h"
#include "core/math/float_mode.h"
#include "core/models/ecosystem/results/limits.h"
#include "core/models/ecosystem/runs/measures.h"
#include "core/models/ecosystem/runs/replay.h"
#include "core/views/json.h"
#include "core/views/table_sinks.h"

namespace deme::views {
namespace {

constexpr uint32_t kBranchReplicates = 1000;
constexpr size_t kMaxHistoryDays = 300;

absl::Status AddEvent(const std::string& addition, v1::Ecosystem& settings) {
  const std::vector<std::string> parts = absl::StrSplit(addition, ':');
  uint32_t day = 0;
  uint32_t count = 0;
  int species = 0;
  const bool is_food = parts.size() == 3 && parts[1] == "food";
  if (parts.size() != 3 || !absl::SimpleAtoi(parts[0], &day) || day < 1 || day > settings.days() ||
      !absl::SimpleAtoi(parts[2], &count) || count > kMaxReplayCreatures ||
      !(is_food || (absl::SimpleAtoi(parts[1], &species) && species >= 0 &&
                    species < settings.species_size()))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "add: '", addition, "' is not DAY:WHAT:COUNT, with a day from 1 to ", settings.days(),
        ", `food` or a species' number, and a count of at most ", kMaxReplayCreatures));
  }
  v1::Ecosystem::Event& event = *settings.add_events();
  event.set_day(day);
  if (is_food) {
    event.set_add_food(count);
  } else {
    v1::Ecosystem::Headcount& newcomers = *event.add_add();
    newcomers.set_name(settings.species(species).name());
    newcomers.set_value(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Ecosystem> SettingsOf(const Design& design, const Branch& branch) {
  DEME_ASSIGN_OR_RETURN(v1::Model model, design.Settings(branch.condition));
  const std::vector<std::string> additions =
      absl::StrSplit(branch.additions, ',', absl::SkipEmpty());
  if (additions.size() > kMaxAdditions) {
    return absl::InvalidArgumentError(
        absl::StrCat("add: a branch takes at most ", kMaxAdditions, " additions"));
  }
  for (const std::string& addition : additions) {
    DEME_RETURN_IF_ERROR(AddEvent(addition, *model.mutable_ecosystem()));
  }
  return std::move(*model.mutable_ecosystem());
}

absl::Status TooLarge(int64_t day) {
  return absl::OutOfRangeError(absl::StrCat("day ", day, " is too large to replay; the limits are ",
                                            kMaxReplayCreatures, " creatures, ", kMaxReplayFood,
                                            " food items and ", kMaxReplayLegs, " walks"));
}

Json Place(const ecosystem::Point& point) {
  return {ToDecimals(point.x, 2), ToDecimals(point.y, 2)};
}

Json Optional(int32_t value) { return value == ecosystem::kNone ? Json() : Json(value); }

Json CreatureJson(const ecosystem::CreatureScript& creature) {
  Json legs = Json::array();
  for (const ecosystem::Leg& leg : creature.legs) {
    legs.push_back(
        {leg.start_tick, leg.end_tick, ToDecimals(leg.to.x, 2), ToDecimals(leg.to.y, 2), leg.food});
  }
  return {{"id", creature.id},
          {"species", creature.species},
          {"speed", ToSignificant(creature.speed)},
          {"born", creature.birth_day},
          {"at", Place(creature.start)},
          {"legs", std::move(legs)},
          {"sat", Optional(creature.sat_tick)},
          {"food", Optional(creature.food)},
          {"score", ToSignificant(creature.feed_score)},
          {"survives", creature.survives}};
}

Json ScriptJson(const ecosystem::DayScript& script) {
  Json food = Json::array();
  for (const ecosystem::FoodScript& item : script.food) {
    Json eaters = Json::array();
    for (const int32_t eater : {item.first_eater, item.second_eater}) {
      if (eater != ecosystem::kNone) eaters.push_back(eater);
    }
    food.push_back({{"at", Place(item.position)},
                    {"closed", Optional(item.closed_tick)},
                    {"gone", Optional(item.gone_tick)},
                    {"eaters", std::move(eaters)}});
  }
  Json creatures = Json::array();
  for (const auto& creature : script.creatures) creatures.push_back(CreatureJson(creature));
  Json births = Json::array();
  for (const ecosystem::Birth& birth : script.births) {
    births.push_back(
        {{"parent", birth.parent}, {"species", birth.species}, {"at", Place(birth.position)}});
  }
  return {{"day", script.day},
          {"ticks", script.ticks},
          {"food", std::move(food)},
          {"removed", script.removed.size()},
          {"creatures", std::move(creatures)},
          {"births", std::move(births)}};
}

}  // namespace

// One replay, between two days.
class DayViews::Cursor {
 public:
  Cursor(Branch branch, v1::Ecosystem settings, EcosystemReplay replay)
      : branch_(std::move(branch)), settings_(std::move(settings)), replay_(std::move(replay)) {
    history_.Add(Census());
  }

  bool Precedes(const Branch& branch, int64_t day) const {
    return branch == branch_ && replay_.day() < day;
  }

  absl::StatusOr<std::string> Day(int64_t day) {
    if (day > settings_.days()) {
      return absl::NotFoundError(absl::StrCat("this run ends on day ", settings_.days()));
    }
    Watch watch;
    for (int64_t work = 0; replay_.day() + 1 < day;) {
      if (work > kMaxSkipWork) return JsonText({{"reached", replay_.day()}});
      DEME_ASSIGN_OR_RETURN(const int64_t size, NextDaySize());
      DEME_RETURN_IF_ERROR(replay_.AdvanceTo(replay_.day() + 1, watch));
      history_.Add(Census());
      work += size;
    }

    DEME_RETURN_IF_ERROR(NextDaySize().status());
    Json morning = Measures();
    DEME_ASSIGN_OR_RETURN(const ecosystem::DayScript script, replay_.PlayNextDay(watch));
    history_.Add(Census());
    size_t legs = 0;
    for (const auto& creature : script.creatures) legs += creature.legs.size();
    if (legs > kMaxReplayLegs) return TooLarge(day);

    Json view = ScriptJson(script);
    view["measures_before"] = std::move(morning);
    view["measures_after"] = Measures();
    view["history"] = history_.EndingOn(Census());
    return JsonText(view);
  }

 private:
  // The day, and each species' population.
  std::vector<int64_t> Census() const {
    std::vector<int64_t> row = {replay_.day()};
    for (const ecosystem::RunTally& species : replay_.totals()) row.push_back(species.population);
    return row;
  }

  // In proportion to the day's cost.
  absl::StatusOr<int64_t> NextDaySize() const {
    const int64_t day = replay_.day() + 1;
    const ecosystem::Calendar& calendar = replay_.rules().calendar;
    const size_t creatures = replay_.population() + calendar.ChangesOn(day).NewcomersInAll();
    const uint64_t food = calendar.FoodOn(day, settings_.food());
    if (creatures > kMaxReplayCreatures || food > kMaxReplayFood) return TooLarge(day);
    constexpr int64_t kOverhead = 20;
    return kOverhead + creatures + food + settings_.events_size();
  }

  // The run so far, by the definitions that the tables use.
  Json Measures() const {
    v1::Stretch stretch;
    stretch.mutable_block()->set_runs(1);
    stretch.set_end_step(replay_.day() + 1);
    v1::EcosystemRecord::Totals& totals = *stretch.mutable_ecosystem()->mutable_totals();
    for (const ecosystem::RunTally& species : replay_.totals()) {
      totals.add_population(species.population);
      totals.add_extinct_day(species.extinct_day);
      totals.add_creature_days(species.creature_days);
      totals.add_born(species.born);
      totals.add_died(species.died);
      totals.add_eaten(species.eaten);
      totals.add_removed(species.removed);
    }
    v1::Ecosystem so_far = settings_;
    so_far.set_days(replay_.day());
    Json values = Json::object();
    for (const Measure& measure : EcosystemMeasures(so_far)) {
      values[measure.name] = ToSignificant(measure.value(stretch, 0));
    }
    return values;
  }

  Branch branch_;
  v1::Ecosystem settings_;
  EcosystemReplay replay_;
  Thinned<std::vector<int64_t>> history_{kMaxHistoryDays};
};

absl::StatusOr<std::string> BranchFile(const Design& design, const Branch& branch) {
  v1::Experiment experiment;
  DEME_ASSIGN_OR_RETURN(*experiment.mutable_ecosystem(), SettingsOf(design, branch));
  experiment.set_name("branch");
  experiment.set_seed(design.experiment().seed());
  experiment.set_model_version(design.experiment().model_version());
  experiment.set_replicates(std::max<int64_t>(kBranchReplicates, branch.replicate + 1));
  *experiment.mutable_record() = design.experiment().record();
  DEME_ASSIGN_OR_RETURN(const Design branched, Design::Create(experiment));
  return absl::StrCat("# Replicate ", branch.replicate, " is the run that was replayed.\n",
                      ExperimentYaml(branched.experiment()));
}

DayViews::DayViews(Design design) : design_(std::move(design)) {}
DayViews::~DayViews() = default;

absl::StatusOr<std::list<DayViews::Cursor>> DayViews::Take(const Branch& branch, int64_t day) {
  std::list<Cursor> taken;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        cursors_, [&](const Cursor& cursor) { return cursor.Precedes(branch, day); });
    if (found != cursors_.end()) taken.splice(taken.begin(), cursors_, found);
  }
  if (!taken.empty()) return taken;

  DEME_ASSIGN_OR_RETURN(v1::Ecosystem settings, SettingsOf(design_, branch));
  size_t creatures = 0;
  for (const v1::Ecosystem::Headcount& species : settings.population())
    creatures += species.value();
  if (creatures > kMaxReplayCreatures) return TooLarge(1);
  const RunSeed seed = {design_.experiment().seed(), static_cast<uint64_t>(branch.replicate)};
  DEME_ASSIGN_OR_RETURN(EcosystemReplay replay, EcosystemReplay::Start(settings, seed));
  taken.emplace_back(branch, std::move(settings), std::move(replay));
  return taken;
}

absl::StatusOr<std::string> DayViews::Day(const Branch& branch, int64_t day) {
  if (day < 1) return absl::NotFoundError("the first day is day 1");
  const StandardFloatMode float_mode;
  DEME_ASSIGN_OR_RETURN(std::list<Cursor> taken, Take(branch, day));
  absl::StatusOr<std::string> view = taken.front().Day(day);

  const std::lock_guard lock(mutex_);
  cursors_.splice(cursors_.begin(), taken);
  if (cursors_.size() > kMaxKeptReplays) cursors_.pop_back();
  return view;
}

}  // namespace deme::views
