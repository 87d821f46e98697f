#pragma once

// A task's rules as experiments and other files have them.

#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "deme/v1/rules.pb.h"

namespace deme::input {

// Of `start` and `endings`; null for any other field.
const FileForm* RulesForm(const Field* field);

// Refuses the name of a constant or measure that is really the end of a formula, which YAML has cut
// at a comma. The message is only the cause.
absl::Status CheckNotCutAtComma(const std::string& name);

// The rules in a file that has only those, or that `deme tasks NAME` printed, as YAML or JSON.
absl::StatusOr<Node> FindRules(const Node& document);

// What stands at the key `rules`, or in such a file. Errors name keys from there on, as in
// `rules.steps`.
absl::StatusOr<v1::TaskRules> ReadRules(const Node& node);
Node RulesNode(const v1::TaskRules& rules);

}  // namespace deme::input
