#include "core/models/creatures/results/champions.h"

#include <optional>
#include <utility>

#include "absl/strings/str_replace.h"

namespace deme::views {

using Run = v1::EvolutionRecord::Run;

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
