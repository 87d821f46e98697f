#pragma once

// Where a status becomes one of the exceptions in python/deme/_errors.py.

#include <utility>

#include "core/base/status.h"

namespace deme::python {

// Throws unless it is OK. It needs no GIL.
void Take(const absl::Status& status);

template <typename Value>
Value Take(absl::StatusOr<Value> result) {
  Take(result.status());
  return *std::move(result);
}

// `status` as the fault of the argument `key`. OK stays OK.
absl::Status OfArgument(const std::string& key, const absl::Status& status);

}  // namespace deme::python
