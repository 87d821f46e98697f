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

// Its `Value` is JSON text, in which a number has a decimal point unless it was written as whole.
bool HoldsAnyValue(const Field* field);
// For a field that can hold `number`. `is_whole` counts only if that holds any value.
Value NumberValue(double number, bool is_whole, const Field* field);
// Whether a number is written as a whole one: `3` and `1e6` are, and `3.0` is not.
bool IsWrittenWhole(const Node& node);

bool IsWholeNumber(const Field* field);
bool IsNumber(const Field* field);
std::vector<std::string> ChoicesOf(const Field* field);

}  // namespace deme::input
