#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/math/watch.h"
#include "core/model/stretch_source.h"

namespace deme::python {

struct TypedColumn {
  // python/deme/_tables.py has the same numbers.
  enum Kind : uint8_t { kMissing, kWhole, kReal, kText, kTruth };

  std::string name;
  // By row. A value is a whole number, the bits of a real one, an index into `texts`, or 0 or 1.
  std::vector<uint8_t> kinds;
  std::vector<int64_t> values;
  std::vector<std::string> texts;
};

// A table of a job. Unlike in a CSV file, a varied key's cell has the type of its value, so that
// the text "7" is no number.
absl::StatusOr<std::vector<TypedColumn>> TypedTable(const std::string& name, const Design& design,
                                                    const StretchSource& source, Watch& watch);

}  // namespace deme::python
