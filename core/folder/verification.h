#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace deme {

struct VerifyOptions {
  // Compute only this many runs, picked at random with `sample_seed`.
  std::optional<int64_t> sample;
  uint64_t sample_seed = 0;
  int threads = 1;
  // Without it, results of a user's program are refused.
  bool allow_programs = false;
  std::function<void(int64_t done, int64_t total)> progress;
};

struct Verification {
  // Those that are done or partial, and how many of them were computed again.
  int64_t runs = 0;
  int64_t runs_computed = 0;
  int64_t files_compared = 0;
  // The manifest's; empty for an unfinished job.
  std::string digest;
  int64_t difference_count = 0;
  // The first few of each kind.
  std::vector<std::string> differences;
  // What could not be checked.
  std::vector<std::string> notes;
};

// Computes a folder's runs again from its manifest, and compares their hashes and records with the
// checkpoint's. Then the digest, the tables and the other files must follow from the checkpoint.
// Changes nothing in the folder. A difference is not an error.
absl::StatusOr<Verification> Verify(const std::filesystem::path& folder,
                                    const VerifyOptions& options);

}  // namespace deme
