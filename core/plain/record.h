#pragma once

// For a model whose stretches have a `v1::PlainRecord`.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/model/measure.h"
#include "deme/v1/task.pb.h"

namespace deme {

// The record's measure of this name. A stretch that does not name it has no value.
Measure PlainMeasure(const std::string& name, Measure::Kind kind = Measure::Kind::kFinalValue);

// All that `Simulator::CheckRecord` has to do, given the model's measures.
absl::Status CheckPlainRecord(const std::vector<Measure>& measures, const v1::Record& record,
                              const v1::Stretch& stretch);

}  // namespace deme
