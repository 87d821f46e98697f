#include "core/models/creatures/results/champions.h"

#include <utility>

#include "absl/strings/str_replace.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/creature_files.h"

namespace deme::views {
namespace {

using Run = v1::EvolutionRecord::Run;

class RunReader final : public results::Reader {
 public:
  explicit RunReader(int64_t replicate) : replicate_(replicate) {}

  absl::Status AddBlock(const results::Condition& /*condition*/,
                        const results::StoredBlock& block) override {
    if (!block.last) return absl::OkStatus();
    const int64_t index = replicate_ - block.block.first_replicate();
    if (index >= 0 && index < block.block.runs())
      run = results::RunSoFar(block, static_cast<int>(index));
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
  // The address of the archive's cell x3-y4 is elite-3-4.
  auto creatures = results::CreaturesOf(run, settings);
  const auto found = creatures.find(absl::StrReplaceAll(name, {{"elite-", "x"}, {"-", "-y"}}));
  if (found != creatures.end() && name != "last") return std::move(found->second);
  return absl::NotFoundError(absl::StrCat("this run has no creature '", name, "'"));
}

}  // namespace deme::views
