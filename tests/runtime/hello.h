#pragma once

#include <string>

#include "core/model/proofs.h"
#include "core/model/registry.h"

namespace deme {

inline v1::Hello HelloOf(const std::string& name, int threads) {
  v1::Hello hello;
  hello.set_name(name);
  hello.set_threads(threads);
  ProveModels(hello).IgnoreError();
  return hello;
}

}  // namespace deme
