#include "worker/hello.h"

#include <hwy/targets.h>
#include <unistd.h>

#include "core/access/credentials.h"
#include "core/base/version.h"
#include "core/model/proofs.h"

namespace deme {
namespace {

// The widest that this machine has of those that simulations are built for.
std::string InstructionSet() {
  const int64_t supported = hwy::SupportedTargets();
  if ((supported & HWY_AVX3) != 0) return "AVX-512";
  for (const int64_t target : {HWY_AVX2, HWY_SSE4, HWY_NEON}) {
    if ((supported & target) != 0) return hwy::TargetName(target);
  }
  return hwy::TargetName(HWY_SCALAR);
}

}  // namespace

absl::StatusOr<v1::Hello> MakeHello(const std::string& name, int threads) {
  v1::Hello hello;
  hello.set_protocol_version(kProtocolVersion);
  hello.set_program_version(ProgramVersion());
  // Containers can share both host name and process id.
  hello.set_name(name.empty() ? absl::StrCat(MachineName(), "-", getpid(), "-", RandomToken(3))
                              : name);
  hello.set_threads(threads);
  hello.set_instruction_set(InstructionSet());
  hello.set_interruptible(true);
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::ModelProof> proofs, ProveModels());
  hello.mutable_proofs()->Add(proofs.begin(), proofs.end());
  return hello;
}

}  // namespace deme
