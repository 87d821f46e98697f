#include "worker/hello.h"

#include <hwy/targets.h>
#include <unistd.h>

#include "core/access/credentials.h"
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
  // Containers can share both host name and process id.
  hello.set_name(name.empty() ? absl::StrCat(MachineName(), "-", getpid(), "-", RandomToken(3))
                              : name);
  hello.set_threads(threads);
  hello.set_instruction_set(InstructionSet());
  DEME_RETURN_IF_ERROR(ProveModels(hello));
  return hello;
}

}  // namespace deme
