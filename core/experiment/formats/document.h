#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A file in YAML or JSON, told apart by content. An empty one gives a null node.
absl::StatusOr<Node> ParseDocument(const std::string& bytes, const Place& file);

// A value from a command line or a table's cell: YAML if it starts with a bracket or a quote, null
// if it is empty, and otherwise the text itself. All its nodes are at `place`.
absl::StatusOr<Node> ParseValue(const std::string& text, const Place& place,
                                const std::string& key);

// These take UTF-8. JSON may have comments.
absl::StatusOr<Node> ParseJson(const std::string& text, const Place& file);
absl::StatusOr<Node> ParseYaml(const std::string& text, const Place& file);

}  // namespace deme::input
