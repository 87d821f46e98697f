#include "core/model/proofs.h"

#include <algorithm>
#include <string>

#include "absl/strings/escaping.h"
#include "core/base/version.h"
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

absl::Status ProveModels(v1::Hello& hello) {
  hello.set_protocol_version(kProtocolVersion);
  hello.set_program_version(ProgramVersion());
  hello.set_runs_programs(ProgramsAllowed());
  for (const Proof& fixed : AllProofs()) {
    if (RunsPrograms(fixed) && !hello.runs_programs()) continue;
    v1::ModelProof& proof = *hello.add_proofs();
    proof.set_model(fixed.engine);
    proof.set_version(fixed.settings.version());
    DEME_ASSIGN_OR_RETURN(*proof.mutable_hash(), HashOf(fixed));
  }
  return absl::OkStatus();
}

absl::Status CheckProofs(const v1::Hello& hello) {
  if (hello.protocol_version() != kProtocolVersion || hello.program_version() != ProgramVersion()) {
    return absl::PermissionDeniedError(
        absl::StrCat("it is deme ", absl::CHexEscape(hello.program_version().substr(0, 32)),
                     " with protocol version ", hello.protocol_version(),
                     ", and the coordinator is deme ", ProgramVersion(), " with ", kProtocolVersion,
                     ". Install the coordinator's version on the worker"));
  }
  for (const Proof& fixed : AllProofs()) {
    if (RunsPrograms(fixed) && !hello.runs_programs()) continue;
    const auto proves_it = [&](const v1::ModelProof& proof) {
      return proof.model() == fixed.engine && proof.version() == fixed.settings.version() &&
             Hex(proof.hash()) == fixed.golden_hash;
    };
    if (std::ranges::any_of(hello.proofs(), proves_it)) continue;
    return absl::PermissionDeniedError(
        absl::StrCat("it does not reproduce the golden result of version ",
                     fixed.settings.version(), " of the ", fixed.engine, " model"));
  }
  return absl::OkStatus();
}

}  // namespace deme
