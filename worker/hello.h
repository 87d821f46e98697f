#pragma once

#include <string>

#include "core/base/status.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// Describes this program and machine, and proves its models. An empty `name` gives a unique one.
absl::StatusOr<v1::Hello> MakeHello(const std::string& name, int threads);

}  // namespace deme
