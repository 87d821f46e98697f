#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

// Of the measures and series of a whole job. Each measure is a column in the row of every run.
inline constexpr size_t kMaxOpenNames = 1000;

// The names that a job's runs have given their measures and series.
class OpenNames {
 public:
  // Fails if the record brings a name beyond the limit.
  absl::Status Add(const v1::PlainRecord& record);

 private:
  std::set<std::string> measures_;
  std::set<std::string> series_;
};

}  // namespace deme
