#pragma once

#include <memory>

#include "core/results/table_writer.h"

namespace deme::results {

std::unique_ptr<Reader> EvolutionRunsWriter(const TableContext& context);
std::unique_ptr<Reader> EvolutionSeriesWriter(const TableContext& context);
std::unique_ptr<Reader> EvolutionSummaryWriter(const TableContext& context);
std::unique_ptr<Reader> LineageWriter(const TableContext& context);
std::unique_ptr<Reader> ArchiveWriter(const TableContext& context);

}  // namespace deme::results
