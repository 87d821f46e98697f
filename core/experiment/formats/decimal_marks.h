#pragma once

#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A cell of a table that is to hold a number. Its node's key stands in messages.
struct NumberCell {
  Node* node;
  bool is_whole;
};

// Gives every number of a table a decimal point, and refuses one that could be read in two ways.
absl::Status SettleDecimalMarks(const std::vector<NumberCell>& numbers, char separator);

}  // namespace deme::input
