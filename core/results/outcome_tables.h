#pragma once

#include <memory>

#include "core/results/table_writer.h"

namespace deme::results {

std::unique_ptr<Reader> ConditionsWriter(const TableContext& context);
std::unique_ptr<Reader> OutcomesWriter(const TableContext& context);
std::unique_ptr<Reader> ExtinctionWriter(const TableContext& context);

}  // namespace deme::results
