#include "core/models/creatures/evolution/record_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/refusal.h"
#include "core/model/steps.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/population/census.h"
#include "core/population/lineage.h"

namespace deme::evolution {
namespace {

using population::kMaxLineage;
using population::TrialCounts;
using Record = v1::EvolutionRecord;

// Whether two fitnesses are in order, where a missing one is the lowest.
bool AtMost(double low, double high) {
  return !std::isinf(high) && (std::isnan(low) || low <= high);
}

class RunChecker {
 public:
  RunChecker(const v1::Evolution& settings, const Physics& physics,
             const population::Schedule& schedule, v1::Record::Population listed,
             std::vector<int64_t> generations, bool at_end)
      : settings_(settings),
        physics_(physics),
        schedule_(schedule),
        listed_(listed),
        generations_(std::move(generations)),
        at_end_(at_end) {}

  absl::Status Check(const Record::Run& run) const {
    DEME_RETURN_IF_ERROR(CheckRows(run));
    const int64_t end = generations_.back() + 1;
    const Record::Trials& all = run.trials();
    const TrialCounts counts{all.total(), {all.inverted(), all.penetrated(), all.diverged()}};
    if (!counts.AddUpTo(schedule_.TotalCandidates(end))) {
      return Refusal("the trials do not add up");
    }
    if (run.has_first()) DEME_RETURN_IF_ERROR(CheckChampion(run.first(), 1));
    if (run.has_best()) DEME_RETURN_IF_ERROR(CheckChampion(run.best(), end));
    const float best = *run.best_so_far().rbegin();
    const bool may_lack_best = std::isnan(best) || !at_end_;
    const float selected = run.best().creature().fitness();
    // The winner of a final need not have been the luckiest.
    const bool is_best =
        settings_.checks() || run.best().has_fresh_fitness() ? selected <= best : selected == best;
    if (!(run.has_best() ? is_best : may_lack_best) ||
        (run.has_first() && !AtMost(run.first().creature().fitness(), run.best_so_far(0)))) {
      return Refusal("the champions do not agree with the rows");
    }
    if (run.has_best_episode()) DEME_RETURN_IF_ERROR(CheckScored(run.best_episode()));
    DEME_RETURN_IF_ERROR(CheckPopulation(run));
    return CheckArchive(run);
  }

 private:
  absl::Status CheckRows(const Record::Run& run) const {
    for (const int size : {run.best_fitness_size(), run.mean_fitness_size(), run.best_so_far_size(),
                           run.evaluations_size(), run.inverted_size(), run.penetrated_size(),
                           run.diverged_size()}) {
      if (size != std::ssize(generations_)) return Refusal("a column has the wrong length");
    }
    for (const int size : {run.extra_trials_size(), run.steps_size(), run.distinct_bodies_size(),
                           run.diversity_size()}) {
      if (size != (run.steps().empty() ? 0 : std::ssize(generations_)))
        return Refusal("a column has the wrong length");
    }
    if (run.training_size() != FiguresOf(settings_) * std::ssize(generations_))
      return Refusal("a column has the wrong length");
    if (!run.steps_so_far().empty() && run.steps_so_far_size() != std::ssize(generations_))
      return Refusal("a column has the wrong length");
    if (!std::ranges::all_of(run.diversity(),
                             [](float share) { return share >= 0 && share <= 1; })) {
      return Refusal("a diversity is impossible");
    }
    for (int row = 0; row < std::ssize(generations_); ++row) {
      const TrialCounts trials{run.evaluations(row),
                               {run.inverted(row), run.penetrated(row), run.diverged(row)}};
      const double mean = run.mean_fitness(row);
      const float best = run.best_fitness(row);
      if (!trials.AddUpTo(uint64_t{schedule_.islands} * schedule_.Candidates(generations_[row])) ||
          std::isinf(mean) || std::isnan(mean) != std::isnan(best) || !AtMost(mean, best) ||
          !AtMost(best, run.best_so_far(row)) ||
          (row > 0 && !AtMost(run.best_so_far(row - 1), run.best_so_far(row)))) {
        return Refusal("the row of generation ", generations_[row], " is impossible");
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckScored(const v1::Creature& creature) const {
    if (!creature.has_fitness() || !std::isfinite(creature.fitness())) {
      return Refusal("a creature lacks its fitness");
    }
    return CheckNative(creature, physics_);
  }

  absl::Status CheckChampion(const Record::Champion& champion, int64_t end) const {
    DEME_RETURN_IF_ERROR(CheckScored(champion.creature()));
    DEME_RETURN_IF_ERROR(CheckFindings(champion, settings_));
    if (champion.generation() >= end || champion.lineage_size() > kMaxLineage) {
      return Refusal("a champion is impossible");
    }
    // An earlier stretch may have them too, if its run has been extended since.
    if (at_end_ &&
        (!(settings_.has_task() ? champion.has_nudged_fitness() : champion.has_fine_fitness()) ||
         champion.lineage().empty() ||
         champion.has_fresh_fitness() !=
             (NeedsFreshTrials(settings_) || champion.from_nudged_starts()))) {
      return Refusal("a finished run's champion lacks its second trial or its lineage");
    }
    int64_t previous = -1;
    for (const Record::Ancestor& ancestor : champion.lineage()) {
      DEME_RETURN_IF_ERROR(CheckBody(ancestor.body(), physics_));
      if (ancestor.generation() <= previous || ancestor.generation() > champion.generation() ||
          std::isinf(ancestor.fitness())) {
        return Refusal("a lineage is impossible");
      }
      previous = ancestor.generation();
    }
    return absl::OkStatus();
  }

  absl::Status CheckPopulation(const Record::Run& run) const {
    const int censuses = run.censuses_size();
    if (listed_ == v1::Record::EVERY ? censuses != std::ssize(generations_)
                                     : listed_ == v1::Record::LAST && at_end_ && censuses != 1) {
      return Refusal("a generation lacks its census");
    }
    for (const v1::Census& census : run.censuses()) {
      if (!population::IsWellFormed(census, int64_t{schedule_.islands} * schedule_.capacity,
                                    schedule_.structure_bytes, schedule_.measures) ||
          std::ranges::any_of(census.structures(),
                              [](uint8_t code) { return code >= voxel::kMaterials; })) {
        return Refusal("a census is impossible");
      }
    }
    for (const v1::Creature& creature : run.population()) {
      DEME_RETURN_IF_ERROR(creature.has_fitness() ? CheckScored(creature)
                                                  : CheckNative(creature, physics_));
    }
    return absl::OkStatus();
  }

  absl::Status CheckArchive(const Record::Run& run) const {
    const bool archives = settings_.algorithm() == v1::Evolution::MAP_ELITES;
    if (archives && run.has_best() && run.archive().empty() && at_end_) {
      return Refusal("a finished run lacks its archive");
    }
    const uint32_t bins = archives ? settings_.map_elites().bins() : 0;
    uint32_t free_niche = 0;
    for (const Record::Elite& elite : run.archive()) {
      const uint32_t niche = elite.y() * bins + elite.x();
      if (elite.x() >= bins || elite.y() >= bins || niche < free_niche) {
        return Refusal("an elite is out of place");
      }
      free_niche = niche + 1;
      DEME_RETURN_IF_ERROR(CheckScored(elite.creature()));
    }
    return absl::OkStatus();
  }

  const v1::Evolution& settings_;
  const Physics& physics_;
  const population::Schedule& schedule_;
  v1::Record::Population listed_;
  // Of the rows; there is at least one.
  std::vector<int64_t> generations_;
  bool at_end_;
};

}  // namespace

absl::Status CheckFindings(const Record::Champion& champion, const v1::Evolution& settings) {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  const auto is_infinite = [](float value) { return std::isinf(value); };
  const bool is_sound =
      std::ranges::all_of(std::array{champion.nudged_fitness(), champion.fresh_fitness(),
                                     champion.fresh_invalid_share(), champion.deepest_penetration(),
                                     champion.checked_fitness()},
                          is_finite) &&
      std::ranges::none_of(
          std::array{champion.fine_fitness(), champion.fresh_sd(), champion.noiseless_fitness()},
          is_infinite) &&
      champion.fresh_trials() <= settings.champion_trials() &&
      (champion.measures().empty() || champion.measures_size() == settings.rules().measures_size());
  return is_sound ? absl::OkStatus() : Refusal("a champion is impossible");
}

absl::Status CheckRecord(const v1::Evolution& settings, const population::Schedule& schedule,
                         const v1::Record& record, const v1::Stretch& stretch) {
  const int64_t record_every = record.every();
  const auto& runs = stretch.evolution().runs();
  if (runs.empty() || runs.size() != stretch.block().runs()) {
    return Refusal("the record has ", runs.size(), " runs, not ", stretch.block().runs());
  }
  // The last test keeps the work below in proportion to the size of the message.
  if (stretch.first_step() < 0 || stretch.end_step() <= stretch.first_step() ||
      stretch.end_step() > int64_t{settings.generations()} + 1 ||
      (stretch.end_step() - stretch.first_step()) / record_every > runs[0].best_so_far_size()) {
    return Refusal("the record does not cover the stretch's generations");
  }
  if (static_cast<uint64_t>(stretch.spent()) !=
      (schedule.max_steps > 0 ? runs[0].trials().steps() : 0))
    return Refusal("the steps do not add up");
  DEME_ASSIGN_OR_RETURN(const TrialSetup setup, SetupOf(settings));
  const std::unique_ptr<Physics> physics = Physics::For(setup);
  const RunChecker checker(settings, *physics, schedule, record.population(),
                           RecordedSteps(stretch.first_step(), stretch.end_step(), record_every),
                           schedule.IsEndedBy(stretch));
  for (int i = 0; i < runs.size(); ++i) {
    DEME_RETURN_IF_ERROR(WithContext(checker.Check(runs[i]), absl::StrCat("run ", i)));
  }
  return absl::OkStatus();
}

}  // namespace deme::evolution
