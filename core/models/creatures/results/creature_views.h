#pragma once

#include <string>
#include <vector>

#include "core/views/json.h"
#include "deme/v1/evolution.pb.h"

namespace deme::views {

// Material codes, top row first.
std::vector<std::vector<int>> BodyRows(const v1::Body& body);

// Its body, its scores, and the sentences that cast doubt on them.
Json ChampionJson(const v1::EvolutionRecord::Champion& champion, const v1::Evolution& settings);

// A run's champions, the best one's lineage, and its archive.
std::string ChampionsView(const v1::EvolutionRecord::Run& run, const v1::Evolution& settings);

}  // namespace deme::views
