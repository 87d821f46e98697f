#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "program.pb.h"

namespace deme::program {

const ModelSchema& Schema();

// As `Simulator::Validate`.
absl::Status Validate(const v1::Program& program);

struct Function {
  std::string file;
  std::string name;
};

// From such as "sir.py:simulate". An error's message is only the cause.
absl::StatusOr<Function> ReadFunction(const std::string& text);

}  // namespace deme::program
