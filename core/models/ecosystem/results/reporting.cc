#include "core/models/ecosystem/results/reporting.h"

#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/models/ecosystem/results/job_views.h"
#include "core/models/ecosystem/results/tables.h"
#include "core/results/rounding.h"

namespace deme {
namespace {

using results::Outcomes;
using results::PercentText;
using results::RoundedText;
using Texts = Reporting::Texts;

std::vector<Texts> RowPerSpecies(const v1::Ecosystem& settings, const Outcomes& outcomes) {
  std::vector<Texts> rows;
  for (const v1::Ecosystem::Species& species : settings.species()) {
    const stats::Estimate extinct = outcomes.EstimateOf("extinct_" + species.name());
    if (extinct.n == 0) continue;
    const auto& [statistics, values] = outcomes["final_" + species.name()];
    const stats::Estimate last = statistics.estimate();
    rows.push_back({species.name(), std::to_string(last.n), RoundedText(last.mean),
                    results::IntervalText(last.interval), RoundedText(values.Quantile(0.5)),
                    PercentText(extinct.mean), results::PercentIntervalText(extinct.interval)});
  }
  return rows;
}

// A species that was never there gets an empty cell.
Texts WithCellPerSpecies(Texts row, const v1::Ecosystem& settings, const Outcomes& outcomes) {
  Texts newcomers;
  for (const v1::Ecosystem::Species& species : settings.species()) {
    const std::string& name = species.name();
    const bool was_there = outcomes.EstimateOf("extinct_" + name).n > 0;
    row.push_back(was_there ? RoundedText(outcomes.EstimateOf("final_" + name).mean) : "");
    if (const stats::Estimate chance = outcomes.EstimateOf("established_" + name); chance.n > 0) {
      newcomers.push_back(name + " " + PercentText(chance.mean));
    }
  }
  row.push_back(PercentText(outcomes.EstimateOf("coexistence").mean));
  row.push_back(absl::StrJoin(newcomers, ", "));
  return row;
}

// The species that these settings bring in at the start, by an event or by mutation.
std::set<std::string> CastOf(const v1::Ecosystem& settings) {
  std::set<std::string> cast;
  const auto add_positive = [&cast](const auto& entries) {
    for (const auto& entry : entries) {
      if (entry.value() > 0) cast.insert(entry.name());
    }
  };
  add_positive(settings.population());
  for (const v1::Ecosystem::Event& event : settings.events()) add_positive(event.add());
  for (const auto& species : settings.species()) add_positive(species.mutates_to());
  return cast;
}

class SpeciesReporting final : public Reporting {
 public:
  std::vector<results::Table> Tables(const v1::Experiment& experiment) const override {
    return results::EcosystemTables(experiment);
  }

  Texts OverviewColumns(const Design& design, Texts leading) const override {
    if (design.conditions() == 1) {
      return {"species", "n", "final mean", "95% interval", "median", "extinct", "95% interval"};
    }
    for (const auto& species : design.experiment().ecosystem().species()) {
      leading.push_back(species.name());
    }
    leading.insert(leading.end(), {"coexistence", "established"});
    return leading;
  }

  std::vector<Texts> OverviewRows(const Design& design, const Outcomes& outcomes,
                                  Texts leading) const override {
    const v1::Ecosystem& settings = design.experiment().ecosystem();
    if (design.conditions() == 1) return RowPerSpecies(settings, outcomes);
    return {WithCellPerSpecies(std::move(leading), settings, outcomes)};
  }

  Texts MainMeasures(const v1::Model& settings) const override {
    Texts measures;
    for (const std::string& name : CastOf(settings.ecosystem()))
      measures.push_back("final_" + name);
    return measures;
  }
  std::string FallbackMeasure() const override { return "total_population"; }

  RowBytes BytesOfRows(const v1::Stretch& stretch) const override {
    return {.of_runs = static_cast<double>(stretch.ecosystem().series().ByteSizeLong()),
            .of_block = static_cast<double>(stretch.ecosystem().sums().ByteSizeLong())};
  }

  std::unique_ptr<views::JobViews> Views(const Design& design,
                                         const StretchSource& source) const override {
    return views::EcosystemViews(design, source);
  }
};

}  // namespace

const Reporting& EcosystemReporting() {
  static const SpeciesReporting reporting;
  return reporting;
}

}  // namespace deme
