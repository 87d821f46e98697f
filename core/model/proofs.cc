#include "core/model/proofs.h"

#include <algorithm>
#include <string>

#include "absl/strings/escaping.h"
#include "core/math/course_hash.h"
#include "core/model/permission.h"
#include "core/model/registry.h"

namespace deme {
namespace {

std::vector<Proof> AllProofs() {
  std::vector<Proof> proofs;
  for (const Model* model : AllModels()) std::ranges::move(model->proofs(), back_inserter(proofs));
  return proofs;
}

bool RunsPrograms(const Proof& fixed) {
  const Model* model = FindSubject(fixed.settings);
  return model != nullptr && model->simulator.Shape(fixed.settings, {}).runs_programs;
}

absl::StatusOr<std::string> HashOf(const Proof& fixed) {
  if (fixed.compute != nullptr) return absl::HexStringToBytes(fixed.compute());
  v1::Task task;
  v1::BlockTask& block = *task.mutable_block();
  *block.mutable_model() = fixed.settings;
  block.set_seed(1);
  block.mutable_block()->set_runs(1);
  block.set_end_step(ModelOf(fixed.settings).simulator.Shape(fixed.settings, {}).last_step + 1);
  Watch watch;
  DEME_ASSIGN_OR_RETURN(const v1::TaskResult result, Execute(task, watch));
  return result.stretch().hashes();
}

}  // namespace

absl::StatusOr<std::vector<v1::ModelProof>> ProveModels() {
  std::vector<v1::ModelProof> proofs;
  for (const Proof& fixed : AllProofs()) {
    // Offering that proof is how a worker consents.
    if (RunsPrograms(fixed) && !ProgramsAllowed()) continue;
    v1::ModelProof& proof = proofs.emplace_back();
    proof.set_model(fixed.engine);
    proof.set_version(fixed.settings.version());
    DEME_ASSIGN_OR_RETURN(*proof.mutable_hash(), HashOf(fixed));
  }
  return proofs;
}

absl::StatusOr<std::vector<v1::ModelProof>> CheckProofs(
    const std::vector<v1::ModelProof>& offered) {
  std::vector<v1::ModelProof> shared;
  for (const Proof& fixed : AllProofs()) {
    const auto proof = std::ranges::find_if(offered, [&](const v1::ModelProof& one) {
      return one.model() == fixed.engine && one.version() == fixed.settings.version();
    });
    if (proof == offered.end()) continue;
    if (Hex(proof->hash()) != fixed.golden_hash) {
      return absl::PermissionDeniedError(
          absl::StrCat("it does not reproduce the golden result of version ", proof->version(),
                       " of the ", fixed.engine, " model"));
    }
    shared.push_back(*proof);
  }
  if (shared.empty()) return absl::PermissionDeniedError("it has none of the coordinator's models");
  return shared;
}

}  // namespace deme
