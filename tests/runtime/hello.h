#pragma once

#include <string>
#include <vector>

#include "core/base/version.h"
#include "core/model/proofs.h"
#include "core/model/registry.h"

namespace deme {

inline v1::Hello HelloOf(const std::string& name, int threads) {
  v1::Hello hello;
  hello.set_protocol_version(kProtocolVersion);
  hello.set_name(name);
  hello.set_threads(threads);
  hello.set_interruptible(true);
  const std::vector<v1::ModelProof> proofs = *ProveModels();
  hello.mutable_proofs()->Assign(proofs.begin(), proofs.end());
  return hello;
}

}  // namespace deme
