#include "core/models/creatures/results/champions.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/models/creatures/evolution/measures.h"

namespace deme::views {

using Run = v1::EvolutionRecord::Run;

results::RunVisitor LeaderReader(std::optional<int64_t>& leader) {
  return results::RunVisitor([&leader, best = 0.0](const results::StoredRun& run) mutable {
    const double fitness = FitnessOf(run.record().best());
    if (run.record().has_best() && (!leader || fitness > best))
      std::tie(leader, best) = std::pair(run.replicate(), fitness);
    return absl::OkStatus();
  });
}

absl::StatusOr<Run> FindRun(const Design& design, const StretchSource& source, int64_t condition,
                            int64_t replicate) {
  if (replicate < 0 || replicate >= design.Replicates(condition)) {
    return absl::NotFoundError(absl::StrCat("there is no replicate ", replicate,
                                            "; they run from 0 to ",
                                            design.Replicates(condition) - 1));
  }
  std::optional<Run> found;
  results::RunVisitor reader([&](const results::StoredRun& run) {
    if (run.replicate() == replicate) found = run.SoFar();
    return absl::OkStatus();
  });
  DEME_RETURN_IF_ERROR(results::ReadResults(
      design, source, {&reader}, results::OneCondition(condition, replicate, replicate + 1)));
  if (found) return *std::move(found);
  return absl::NotFoundError(
      absl::StrCat("replicate ", replicate, " of condition ", condition, " has no creatures yet"));
}

absl::StatusOr<v1::Creature> CreatureNamed(const Run& run, const v1::Evolution& settings,
                                           const std::string& name) {
  // The address of the archive's cell x3-y4 is elite-3-4.
  auto creatures = results::CreaturesOf(run, settings);
  const auto found = creatures.find(absl::StrReplaceAll(name, {{"elite-", "x"}, {"-", "-y"}}));
  if (found != creatures.end() && name != "last") return std::move(found->second);
  return absl::NotFoundError(absl::StrCat("this run has no creature '", name, "'"));
}

}  // namespace deme::views
