#pragma once

// A factor that takes one of some values, rather than a number in a range. Its `key` is that of a
// plain value.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"

namespace deme::input {

// What a factor's `node` gives as choices, or null. A list of two numbers is a range.
const Node* ChoicesIn(const KeyPath& key, const Node& node);

// For a factor whose choices have been read from `node` as a sweep's values are.
absl::Status CheckChoices(const KeyPath& key, const Node& node, const v1::Sample::Factor& factor);

absl::StatusOr<std::vector<Value>> ChoiceValues(const KeyPath& key,
                                                const v1::Sample::Factor& factor);
// Their cells in tables. Requires a valid factor.
std::vector<std::string> ChoiceLabels(const v1::Sample::Factor& factor);

// Of the field `choices`.
const FileForm& ChoicesForm();

}  // namespace deme::input
