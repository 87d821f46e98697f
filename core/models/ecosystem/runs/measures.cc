#include "core/models/ecosystem/runs/measures.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/models/ecosystem/runs/events.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

using stats::kMissing;
using stats::Ratio;
using Kind = Measure::Kind;

double Indicator(bool holds) { return holds ? 1 : 0; }

bool StartsWithout(const v1::Ecosystem& settings, int species) {
  return std::ranges::none_of(settings.population(), [&](const v1::Ecosystem::Headcount& count) {
    return count.name() == settings.species(species).name() && count.value() > 0;
  });
}

class MeasureList {
 public:
  explicit MeasureList(const v1::Ecosystem& settings) : settings_(settings) {}

  // `value` takes an `EcosystemRun`.
  template <typename Value>
  void Add(std::string name, Kind kind, const Value& value) {
    measures_.push_back({std::move(name), kind, [value](const v1::Stretch& stretch, int64_t run) {
                           return value(EcosystemRun(stretch, run));
                         }});
  }

  // `value` takes an `EcosystemRun` and a species.
  template <typename Value>
  void AddEach(const char* prefix, Kind kind, const Value& value) {
    for (int species = 0; species < settings_.species_size(); ++species) {
      Add(absl::StrCat(prefix, settings_.species(species).name()), kind,
          [value, species](const EcosystemRun& run) { return value(run, species); });
    }
  }

  // `value` takes the `SpeciesTotals` of a species that was there; any other has no value.
  template <typename Value>
  void AddEachPresent(const char* prefix, Kind kind, const Value& value) {
    AddEach(prefix, kind, [value](const EcosystemRun& run, int species) {
      const SpeciesTotals totals = run.totals(species);
      return totals.was_there() ? value(totals) : kMissing;
    });
  }

  std::vector<Measure> Take() { return std::move(measures_); }

 private:
  const v1::Ecosystem& settings_;
  std::vector<Measure> measures_;
};

void AddChances(const v1::Ecosystem& settings, MeasureList& list) {
  list.AddEachPresent("extinct_", Kind::kChance, [](const SpeciesTotals& totals) {
    return Indicator(totals.population == 0);
  });

  std::vector<bool> newcomer;
  for (int species = 0; species < settings.species_size(); ++species) {
    newcomer.push_back(StartsWithout(settings, species));
  }
  list.AddEach("established_", Kind::kChance, [newcomer](const EcosystemRun& run, int species) {
    if (!newcomer[species]) return kMissing;
    const SpeciesTotals totals = run.totals(species);
    return totals.was_there() ? Indicator(totals.population > 0) : kMissing;
  });

  list.AddEach("dominant_", Kind::kChance, [](const EcosystemRun& run, int species) {
    if (!run.totals(species).was_there()) return kMissing;
    return Indicator(DominantSpecies(run.populations()) == species);
  });
  list.Add("coexistence", Kind::kChance, [](const EcosystemRun& run) {
    return Indicator(std::ssize(run.populations()) - std::ranges::count(run.populations(), 0) >= 2);
  });
}

void AddRates(const v1::Ecosystem& settings, MeasureList& list) {
  list.AddEachPresent("survival_rate_", Kind::kAggregate, [](const SpeciesTotals& totals) {
    return Ratio(totals.creature_days - totals.died, totals.creature_days);
  });
  list.AddEachPresent("birth_rate_", Kind::kAggregate, [](const SpeciesTotals& totals) {
    return Ratio(totals.born, totals.creature_days);
  });
  list.AddEachPresent("lifespan_", Kind::kAggregate, [](const SpeciesTotals& totals) {
    return Ratio(totals.creature_days, totals.died);
  });

  const uint64_t offered = CalendarOf(settings).FoodUpTo(settings.days(), settings.food());
  list.AddEachPresent("food_share_", Kind::kAggregate, [offered](const SpeciesTotals& totals) {
    return Ratio(ecosystem::FromFixed(totals.eaten), offered);
  });
  list.Add("food_share", Kind::kAggregate, [offered](const EcosystemRun& run) {
    double eaten = 0;
    for (int species = 0; species < std::ssize(run.populations()); ++species) {
      eaten += ecosystem::FromFixed(run.totals(species).eaten);
    }
    return Ratio(eaten, offered);
  });
}

}  // namespace

EcosystemRun::EcosystemRun(const v1::Stretch& stretch, int64_t run)
    : totals_(stretch.ecosystem().totals()) {
  const EcosystemLayout layout{.species_count = totals_.population_size() / stretch.block().runs()};
  first_index_ = layout.TotalsIndex(run, 0);
  populations_ = {totals_.population().data() + first_index_,
                  static_cast<size_t>(layout.species_count)};
}

SpeciesTotals EcosystemRun::totals(int species) const {
  const int index = first_index_ + species;
  const bool has_speed = totals_.mean_speed_size() > 0 && populations_[species] > 0;
  return {{.population = populations_[species],
           .extinct_day = totals_.extinct_day(index),
           .creature_days = totals_.creature_days(index),
           .born = totals_.born(index),
           .died = totals_.died(index),
           .eaten = totals_.eaten(index),
           .removed = totals_.removed().empty() ? 0 : totals_.removed(index)},
          has_speed ? totals_.mean_speed(index) : kMissing,
          has_speed ? totals_.sd_speed(index) : kMissing};
}

std::vector<Measure> EcosystemMeasures(const v1::Ecosystem& settings) {
  MeasureList list(settings);
  list.AddEach("final_", Kind::kFinalValue, [](const EcosystemRun& run, int species) {
    return static_cast<double>(run.populations()[species]);
  });
  list.Add("total_population", Kind::kFinalValue, [](const EcosystemRun& run) {
    return std::accumulate(run.populations().begin(), run.populations().end(), 0.0);
  });
  AddChances(settings, list);
  AddRates(settings, list);
  list.AddEachPresent("mean_speed_", Kind::kFinalValue,
                      [](const SpeciesTotals& totals) { return totals.mean_speed; });
  list.AddEachPresent("sd_speed_", Kind::kFinalValue,
                      [](const SpeciesTotals& totals) { return totals.sd_speed; });
  return list.Take();
}

}  // namespace deme
