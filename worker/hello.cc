#include "worker/hello.h"

#include <unistd.h>

#include "core/access/credentials.h"
#include "core/base/version.h"
#include "core/model/proofs.h"
#include "core/model/registry.h"
#include "core/models/creatures/voxel/evaluator.h"

namespace deme {

absl::StatusOr<v1::Hello> MakeHello(const std::string& name, int threads) {
  v1::Hello hello;
  hello.set_protocol_version(kProtocolVersion);
  hello.set_program_version(ProgramVersion());
  // Containers can share both host name and process id.
  hello.set_name(name.empty() ? absl::StrCat(MachineName(), "-", getpid(), "-", RandomToken(3))
                              : name);
  hello.set_threads(threads);
  hello.set_instruction_set(std::string(voxel::InstructionSet()));
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::ModelProof> proofs, ProveModels());
  hello.mutable_proofs()->Add(proofs.begin(), proofs.end());
  return hello;
}

}  // namespace deme
