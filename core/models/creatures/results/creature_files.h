#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/results/reader.h"
#include "deme/v1/experiment.pb.h"

namespace deme::results {

inline constexpr char kChampionsFolder[] = "champions";
inline constexpr char kArchiveFolder[] = "archive";
inline constexpr char kPopulationsFolder[] = "populations";

// Paths within a result folder. `run` counts from the block's first.
std::string BestChampionPath(const v1::Block& block, int64_t run);
std::string FirstChampionPath(const v1::Block& block, int64_t run);
std::string PopulationPath(const v1::Block& block, int64_t run);
std::string ElitePath(const v1::Block& block, int64_t run, const v1::EvolutionRecord::Elite& elite);

// Whether a file in those folders is named like one of ours.
bool IsCreatureFileName(const std::string& name);

// The last generation of a finished run that has recorded it, the fittest first.
std::vector<v1::Creature> LastPopulation(const v1::EvolutionRecord::Run& run);

// Archives are bulky, so their creatures go with the series.
inline bool KeepsEliteFiles(const v1::Experiment& experiment) {
  return experiment.record().series();
}

using CreatureOutput = std::function<absl::Status(const std::string& path, const v1::Creature&)>;

// A reader that gives `output` each creature that has a file in a result folder.
std::unique_ptr<Reader> CreatureWriter(const v1::Experiment& experiment, CreatureOutput output);

}  // namespace deme::results
