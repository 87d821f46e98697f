#include <algorithm>

#include "core/foraging/species.h"
#include "core/math/course_hash.h"
#include "core/models/models.h"

namespace deme {
namespace {

// A few milliseconds of one model version's work.
struct ProofTask {
  std::string model;
  v1::Model settings;
  int64_t last_step = 0;
  std::string golden_hash;
};

std::vector<ProofTask> ProofTasks() {
  ProofTask ecosystem{
      .model = "ecosystem", .last_step = 30, .golden_hash = "2303b9644de304ceb4f5855746b87cd5"};
  ecosystem.settings.set_version(1);
  *ecosystem.settings.mutable_ecosystem() = DefaultEcosystem();
  ecosystem.settings.mutable_ecosystem()->set_days(ecosystem.last_step);

  ProofTask evolution{
      .model = "evolution", .last_step = 2, .golden_hash = "1e2b5b768dfad1c82d6e2f6620194a1c"};
  evolution.settings.set_version(1);
  evolution.settings.mutable_evolution()->set_population(16);
  evolution.settings.mutable_evolution()->set_generations(evolution.last_step);
  evolution.settings.mutable_evolution()->add_terrain();
  return {ecosystem, evolution};
}

}  // namespace

absl::StatusOr<std::vector<v1::ModelProof>> ProveModels() {
  std::vector<v1::ModelProof> proofs;
  for (const ProofTask& fixed : ProofTasks()) {
    v1::Task task;
    *task.mutable_block()->mutable_model() = fixed.settings;
    task.mutable_block()->set_seed(1);
    task.mutable_block()->mutable_block()->set_runs(1);
    task.mutable_block()->set_end_step(fixed.last_step + 1);
    Watch watch;
    DEME_ASSIGN_OR_RETURN(const v1::TaskResult result, Execute(task, watch));
    v1::ModelProof& proof = proofs.emplace_back();
    proof.set_model(fixed.model);
    proof.set_version(fixed.settings.version());
    proof.set_hash(result.stretch().hashes());
  }
  return proofs;
}

absl::Status CheckProofs(const std::vector<v1::ModelProof>& proofs) {
  for (const ProofTask& fixed : ProofTasks()) {
    const auto proof = std::ranges::find_if(proofs, [&](const v1::ModelProof& offered) {
      return offered.model() == fixed.model && offered.version() == fixed.settings.version();
    });
    const std::string model =
        absl::StrCat("version ", fixed.settings.version(), " of the ", fixed.model, " model");
    if (proof == proofs.end()) return absl::PermissionDeniedError(absl::StrCat("it lacks ", model));
    if (Hex(proof->hash()) != fixed.golden_hash) {
      return absl::PermissionDeniedError(
          absl::StrCat("it does not reproduce the golden result of ", model));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme
