#pragma once

#include <memory>

#include "core/results/table_writer.h"

namespace deme::results {

std::unique_ptr<Reader> EcosystemRunsWriter(const TableContext& context);
std::unique_ptr<Reader> EcosystemSeriesWriter(const TableContext& context);
std::unique_ptr<Reader> EcosystemSummaryWriter(const TableContext& context);

}  // namespace deme::results
