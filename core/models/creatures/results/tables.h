#pragma once

#include <vector>

#include "core/results/tables.h"

namespace deme::results {

std::vector<Table> EvolutionTables(const v1::Experiment& experiment);

// Rows of material codes, top row first, joined by bars.
std::string BodyText(std::string_view cells, size_t width);
inline std::string BodyText(const v1::Body& body) { return BodyText(body.cells(), body.width()); }

}  // namespace deme::results
