#include "core/models/creatures/results/reporting.h"

#include <cmath>
#include <utility>

#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/costs.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/models/creatures/results/job_views.h"
#include "core/models/creatures/results/tables.h"
#include "core/models/creatures/results/trial_views.h"
#include "core/results/rounding.h"

namespace deme {
namespace {

using results::RoundedText;
using Champion = v1::EvolutionRecord::Champion;
using Run = v1::EvolutionRecord::Run;

// Three floats, a double and seven counts, most of them short.
constexpr double kBytesPerStoredGeneration = 28;

// Without what it had as the champion of a run that has been extended since.
void Carry(Champion& earlier, Champion& later) {
  later = std::move(earlier);
  ForgetEnd(later);
}

bool HasEpisodes(const Design& design) {
  const v1::Evolution& base = design.experiment().evolution();
  return base.checks() && (base.has_task() || design.Varies("evolution.task"));
}

// Of all runs. A condition without a task has no such measure.
std::string BestEpisodeText(const results::Outcomes& outcomes) {
  if (std::isnan(outcomes.EstimateOf("best_episode").mean)) return "";
  return RoundedText(outcomes["best_episode"].values.Quantile(1));
}

class SearchReporting final : public Reporting {
 public:
  // A stretch holds only the champions that are news.
  void Update(v1::Stretch& latest, const v1::Stretch& next) const override {
    v1::Stretch before = std::exchange(latest, next);
    for (int i = 0; i < latest.evolution().runs_size(); ++i) {
      Run& earlier = *before.mutable_evolution()->mutable_runs(i);
      Run& later = *latest.mutable_evolution()->mutable_runs(i);
      if (earlier.has_first() && !later.has_first()) {
        Carry(*earlier.mutable_first(), *later.mutable_first());
      }
      if (earlier.has_best() && !later.has_best()) {
        Carry(*earlier.mutable_best(), *later.mutable_best());
      }
    }
  }

  std::vector<results::Table> Tables(const v1::Experiment& experiment) const override {
    return results::EvolutionTables(experiment);
  }

  std::unique_ptr<results::Reader> FileWriter(const v1::Experiment& experiment,
                                              const FileOutput& output) const override {
    return results::CreatureWriter(experiment, output);
  }
  Texts FileFolders() const override {
    return {results::kChampionsFolder, results::kArchiveFolder, results::kPopulationsFolder};
  }
  bool IsOwnFile(const std::string& name) const override {
    return results::IsCreatureFileName(name);
  }

  Texts OverviewColumns(const Design& design, Texts leading) const override {
    leading.insert(leading.end(),
                   {"first fitness", "best fitness", "95% interval", "median", "invalid"});
    if (HasEpisodes(design)) leading.emplace_back("best episode of any run");
    return leading;
  }

  std::vector<Texts> OverviewRows(const Design& design, const results::Outcomes& outcomes,
                                  Texts leading) const override {
    const stats::Estimate best = outcomes.EstimateOf("best_fitness");
    leading.insert(leading.end(),
                   {RoundedText(outcomes.EstimateOf("first_fitness").mean), RoundedText(best.mean),
                    results::IntervalText(best.interval),
                    RoundedText(outcomes["best_fitness"].values.Quantile(0.5)),
                    results::PercentText(outcomes.EstimateOf("invalid_share").mean)});
    if (HasEpisodes(design)) leading.push_back(BestEpisodeText(outcomes));
    return {leading};
  }

  std::vector<Caveat> Caveats() const override {
    const auto of_best = [](bool evolution::Doubts::* doubt) {
      return [doubt](const v1::Stretch& stretch, int64_t run) {
        return DoubtsAbout(stretch.evolution().runs(static_cast<int>(run)).best()).*doubt;
      };
    };
    return {{"Champions that are invalid or much worse at a finer time step (step_sensitive)",
             of_best(&evolution::Doubts::integrator)},
            {"Champions that are much worse after a tiny change of the start (start_sensitive)",
             of_best(&evolution::Doubts::start)},
            {"Champions that owe their score to deep penetration (owes_to_penetration)",
             of_best(&evolution::Doubts::penetration)},
            {"Champions that were invalid in some fresh trials (fresh_invalid_share)",
             of_best(&evolution::Doubts::validity)},
            {"Runs in which the rules gave no number (`fault` in runs.csv says where)",
             [](const v1::Stretch& stretch, int64_t run) {
               return stretch.evolution().runs(static_cast<int>(run)).has_fault();
             }}};
  }

  Texts MainMeasures(const v1::Model& /*settings*/) const override { return {"best_fitness"}; }

  const results::CostCourse* Costs() const override { return &results::EvolutionCosts(); }

  RowBytes BytesOfRows(const v1::Stretch& stretch) const override {
    RowBytes bytes;
    for (const Run& run : stretch.evolution().runs()) {
      bytes.of_runs += kBytesPerStoredGeneration * run.best_so_far_size();
      if (run.censuses_size() < run.best_so_far_size()) continue;
      for (const v1::Census& census : run.censuses())
        bytes.of_runs += static_cast<double>(census.ByteSizeLong());
    }
    return bytes;
  }

  std::unique_ptr<views::JobViews> Views(const Design& design,
                                         const StretchSource& source) const override {
    return views::EvolutionViews(design, source);
  }
  std::vector<Route> Routes() const override {
    return {{"evaluate", views::EvaluationView}, {"replay", views::ActionsView}};
  }
};

}  // namespace

const Reporting& CreaturesReporting() {
  static const SearchReporting reporting;
  return reporting;
}

}  // namespace deme
