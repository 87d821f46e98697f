#include "core/models/creatures/results/champions.h"

#include <utility>

#include "core/models/creatures/evolution/measures.h"

namespace deme::views {
namespace {

using Run = v1::EvolutionRecord::Run;

class RunReader final : public results::Reader {
 public:
  explicit RunReader(int64_t replicate) : replicate_(replicate) {}

  absl::Status AddBlock(const results::Condition& /*condition*/,
                        const results::StoredBlock& block) override {
    if (!block.last) return absl::OkStatus();
    const auto& runs = block.last->evolution().runs();
    const int64_t index = replicate_ - block.block.first_replicate();
    if (index < 0 || index >= runs.size()) return absl::OkStatus();
    run = runs[static_cast<int>(index)];
    if (block.status == results::RunStatus::kDone) return absl::OkStatus();
    // A run that is being extended still has these from its former end.
    run->clear_archive();
    run->clear_population();
    if (run->has_best()) ForgetEnd(*run->mutable_best());
    return absl::OkStatus();
  }

  std::optional<Run> run;

 private:
  int64_t replicate_;
};

}  // namespace

absl::Status LeaderReader::AddBlock(const results::Condition& /*condition*/,
                                    const results::StoredBlock& block) {
  if (!block.last) return absl::OkStatus();
  int64_t replicate = block.block.first_replicate();
  for (const Run& run : block.last->evolution().runs()) {
    if (run.has_best() && (!replicate_ || FitnessOf(run.best()) > fitness_)) {
      replicate_ = replicate;
      fitness_ = FitnessOf(run.best());
    }
    ++replicate;
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> LeadingReplicate(const Design& design, const StretchSource& source,
                                         int64_t condition) {
  LeaderReader leader;
  DEME_RETURN_IF_ERROR(
      results::ReadResults(design, source, {&leader}, results::OneCondition(condition)));
  if (leader.replicate()) return *leader.replicate();
  return absl::NotFoundError(absl::StrCat("condition ", condition, " has no champion"));
}

absl::StatusOr<Run> FindRun(const Design& design, const StretchSource& source, int64_t condition,
                            int64_t replicate) {
  if (replicate < 0 || replicate >= design.Replicates(condition)) {
    return absl::NotFoundError(absl::StrCat("there is no replicate ", replicate,
                                            "; they run from 0 to ",
                                            design.Replicates(condition) - 1));
  }
  RunReader reader(replicate);
  DEME_RETURN_IF_ERROR(results::ReadResults(
      design, source, {&reader}, results::OneCondition(condition, replicate, replicate + 1)));
  if (reader.run) return *std::move(reader.run);
  return absl::NotFoundError(
      absl::StrCat("replicate ", replicate, " of condition ", condition, " has no creatures yet"));
}

absl::StatusOr<v1::Creature> CreatureNamed(const Run& run, const v1::Evolution& settings,
                                           const std::string& name) {
  if (name == "first" && run.has_first()) return ReportedCreature(run.first(), settings);
  if (name == "best" && run.has_best()) return ReportedCreature(run.best(), settings);
  for (const v1::EvolutionRecord::Elite& elite : run.archive()) {
    if (name == absl::StrCat("elite-", elite.x(), "-", elite.y())) return elite.creature();
  }
  return absl::NotFoundError(absl::StrCat("this run has no creature '", name, "'"));
}

}  // namespace deme::views
