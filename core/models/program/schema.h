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
  // A file that is sent with the job, or a module that the worker imports.
  std::string source;
  std::string name;

  bool is_in_file() const { return source.ends_with(".py"); }
};

// From such as "sir.py:simulate" or "lab.sir:simulate". An error's message is only the cause.
absl::StatusOr<Function> ReadFunction(const std::string& text);

}  // namespace deme::program
