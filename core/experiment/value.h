#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/key_path.h"

namespace deme::input {

// The value of a plain field. Truth values and choices are whole numbers.
using Value = std::variant<uint64_t, double, std::string>;

// Checks the field's type and bounds. `key` stands in messages.
absl::StatusOr<Value> ReadValue(const Node& node, const Field* field, const std::string& key);
// Its one canonical spelling.
Node ValueNode(const Value& value, const Field* field);

Value DefaultValue(const Field* field);
Value GetValue(const Message& message, const Field* field);
void SetValue(Message& message, const Field* field, const Value& value);

bool IsWholeNumber(const Field* field);
bool IsNumber(const Field* field);
std::vector<std::string> ChoicesOf(const Field* field);

}  // namespace deme::input
