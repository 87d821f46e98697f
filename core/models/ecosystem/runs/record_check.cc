#include "core/models/ecosystem/runs/record_check.h"

#include <algorithm>

#include "core/model/steps.h"
#include "core/models/ecosystem/runs/advance.h"
#include "core/models/ecosystem/runs/events.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/models/ecosystem/simulation/rules.h"

namespace deme {
namespace {

using ecosystem::kMaxCreatures;

// The schema's greatest.
constexpr double kMaxSpeed = 1e6;

template <typename... Columns>
bool AllSized(int64_t size, const Columns&... columns) {
  return ((columns.size() == size) && ...);
}

template <typename... Columns>
bool AllSpeeds(const Columns&... columns) {
  const auto is_speed = [](double speed) { return speed >= 0 && speed <= kMaxSpeed; };
  return (std::all_of(columns.begin(), columns.end(), is_speed) && ...);
}

template <typename Column>
bool AllAtMost(uint64_t most, const Column& column) {
  return std::all_of(column.begin(), column.end(),
                     [most](uint64_t count) { return count <= most; });
}

bool HasSizes(const v1::EcosystemRecord& record, const EcosystemLayout& layout, int64_t runs,
              bool with_series, bool with_speeds, bool with_removals) {
  const auto& totals = record.totals();
  const auto& sums = record.sums();
  const auto& series = record.series();
  const int64_t in_totals = runs * layout.species_count;
  const int64_t in_sums = layout.rows * layout.species_count;
  const int64_t in_series = with_series ? runs * in_sums : 0;
  return AllSized(in_totals, totals.population(), totals.extinct_day(), totals.creature_days(),
                  totals.born(), totals.died(), totals.eaten()) &&
         AllSized(with_speeds ? in_totals : 0, totals.mean_speed(), totals.sd_speed()) &&
         AllSized(in_sums, sums.population(), sums.population_squared(), sums.runs_at_zero()) &&
         AllSized(with_speeds ? in_sums : 0, sums.mean_speed(), sums.sd_speed()) &&
         AllSized(in_series, series.population(), series.born(), series.died(), series.foragers(),
                  series.feed_score()) &&
         AllSized(with_speeds ? in_series : 0, series.mean_speed(), series.sd_speed()) &&
         AllSized(with_removals ? in_totals : 0, totals.removed()) &&
         AllSized(with_removals ? in_series : 0, series.removed());
}

bool ArePossible(const v1::EcosystemRecord::Totals& totals, uint64_t last_day) {
  const uint64_t whole_meal = ecosystem::ToFixed(1);
  const uint64_t most = last_day * kMaxCreatures;
  for (int i = 0; i < totals.population_size(); ++i) {
    const uint64_t creature_days = totals.creature_days(i);
    if (totals.population(i) > kMaxCreatures ||
        totals.extinct_day(i) > (totals.population(i) == 0 ? last_day : 0) ||
        creature_days > most || totals.born(i) > most || totals.died(i) > creature_days ||
        totals.eaten(i) / whole_meal > creature_days) {
      return false;
    }
  }
  return AllAtMost(most, totals.removed()) && AllSpeeds(totals.mean_speed(), totals.sd_speed());
}

bool ArePossible(const v1::EcosystemRecord::Sums& sums, uint64_t runs) {
  __extension__ using Wide = unsigned __int128;
  const uint64_t fastest = ecosystem::ToFixed(kMaxSpeed);
  for (int i = 0; i < sums.population_size(); ++i) {
    if (sums.runs_at_zero(i) > runs) return false;
    const uint64_t alive = runs - sums.runs_at_zero(i);
    const uint64_t sum = sums.population(i);
    const uint64_t squares = sums.population_squared(i);
    // The last is what keeps the variance from being negative.
    if (sum < alive || sum > alive * kMaxCreatures || squares > sum * kMaxCreatures ||
        Wide{squares} * alive < Wide{sum} * sum) {
      return false;
    }
    if (!sums.mean_speed().empty() &&
        std::max(sums.mean_speed(i), sums.sd_speed(i)) > alive * fastest) {
      return false;
    }
  }
  return true;
}

bool ArePossible(const v1::EcosystemRecord::Series& series) {
  const uint64_t whole_meal = ecosystem::ToFixed(1);
  for (int i = 0; i < series.population_size(); ++i) {
    const uint32_t foragers = series.foragers(i);
    if (std::max({series.population(i), series.born(i), foragers}) > kMaxCreatures ||
        series.died(i) > foragers || series.feed_score(i) > foragers * whole_meal) {
      return false;
    }
  }
  return AllAtMost(kMaxCreatures, series.removed()) &&
         AllSpeeds(series.mean_speed(), series.sd_speed());
}

// Whether the last row of the sums is that of the runs' final populations.
bool EndsInTotals(const v1::EcosystemRecord& record, const EcosystemLayout& layout, int64_t runs) {
  for (int64_t species = 0; species < layout.species_count; ++species) {
    uint64_t sum = 0;
    for (int64_t run = 0; run < runs; ++run) {
      sum += record.totals().population(layout.TotalsIndex(run, species));
    }
    if (sum != record.sums().population(layout.SumsIndex(layout.rows - 1, species))) return false;
  }
  return true;
}

}  // namespace

absl::Status CheckEcosystemRecord(const v1::Ecosystem& settings, const v1::Record& record,
                                  const v1::Stretch& stretch) {
  const auto fault = [](const char* what) {
    return absl::InvalidArgumentError(absl::StrCat("the ecosystem record ", what));
  };
  const int64_t runs = stretch.block().runs();
  if (!stretch.has_ecosystem()) return fault("is missing");
  if (runs < 1 || runs > kMaxEcosystemRuns || stretch.first_step() < 0 ||
      stretch.end_step() <= stretch.first_step() || stretch.end_step() - 1 > settings.days()) {
    return fault("is for runs or days that are out of range");
  }
  const v1::EcosystemRecord& columns = stretch.ecosystem();
  const EcosystemLayout layout = {
      CountRecordedSteps(stretch.first_step(), stretch.end_step(), record.every()),
      settings.species_size()};
  if (!HasSizes(columns, layout, runs, record.series(), HasHeritableSpeed(settings),
                CalendarOf(settings).removes())) {
    return fault("has a column of the wrong length");
  }
  if (!ArePossible(columns.totals(), stretch.end_step() - 1)) return fault("has impossible totals");
  if (!ArePossible(columns.sums(), runs)) return fault("has impossible sums");
  if (!ArePossible(columns.series())) return fault("has an impossible series");
  if (!EndsInTotals(columns, layout, runs)) return fault("has sums that contradict its totals");
  return absl::OkStatus();
}

}  // namespace deme
