#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme::results {

// The conditions, at least one, that `selector` stands for: a number, a name, or
// `KEY=VALUE,KEY=VALUE`, where the last parts of a dotted key will do.
absl::StatusOr<std::vector<int64_t>> SelectConditions(const Design& design,
                                                      const std::string& selector);

// The same, where it must stand for just one.
absl::StatusOr<int64_t> SelectCondition(const Design& design, const std::string& selector);

// One of `Design::columns`, under the shortest end of its key that tells it from the others.
struct LabelColumn {
  size_t index;
  std::string name;
};

// Those that people need to tell conditions apart: a name stands for the keys that it sets.
std::vector<LabelColumn> LabelColumns(const Design& design);

// A condition's name, or its values as such a selector. Empty if the design varies nothing.
std::string ConditionLabel(const Design& design, int64_t condition);

}  // namespace deme::results
