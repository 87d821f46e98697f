#pragma once

// The forms in which `deme compare` gives its result.

#include <string>
#include <vector>

#include "cli/commands/destination.h"
#include "core/folder/folder.h"
#include "core/results/compare.h"

namespace deme::cli {

struct Comparisons {
  // They are the same object if there is one folder.
  const ResultFolder& first;
  const ResultFolder& second;
  // At least one.
  const std::vector<results::ComparisonRow>& rows;
};

// With `styled`, headers are bold if standard output is a terminal.
std::string ComparisonsText(const Comparisons& comparisons, bool styled);
std::string ComparisonsJson(const Comparisons& comparisons);
std::string ComparisonsLatex(const Comparisons& comparisons);
absl::Status WriteComparisonsCsv(const Comparisons& comparisons, const Writer& write);

}  // namespace deme::cli
