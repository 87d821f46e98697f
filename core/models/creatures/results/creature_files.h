#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "core/results/reader.h"
#include "core/results/reporting.h"
#include "deme/v1/experiment.pb.h"

namespace deme::results {

inline constexpr char kChampionsFolder[] = "champions";
inline constexpr char kArchiveFolder[] = "archive";
inline constexpr char kPopulationsFolder[] = "populations";

// The path of a run's creature within a result folder. `run` counts from the block's first.
std::string CreaturePath(const v1::Block& block, int64_t run, const std::string& name);
std::string EliteName(const v1::EvolutionRecord::Elite& elite);

// Whether all that is known of it yet is a score that may be luck.
bool AwaitsScore(const v1::EvolutionRecord::Champion& champion, const v1::Evolution& settings);

// A run as far as it has got. Until it is done, it has nothing of what its end finds out.
v1::EvolutionRecord::Run RunSoFar(const StoredBlock& block, int run);
// By name: "first", "best", "episode", each `EliteName`, and "last", which holds the last
// generation with the fittest first.
std::map<std::string, v1::Creature> CreaturesOf(const v1::EvolutionRecord::Run& run,
                                                const v1::Evolution& settings);

// Whether a file in those folders is named like one of ours.
bool IsCreatureFileName(const std::string& name);

// Archives are bulky, so their creatures go with the series.
inline bool KeepsEliteFiles(const v1::Experiment& experiment) {
  return experiment.record().series();
}

// Writes each creature that has a file in a result folder.
std::unique_ptr<Reader> CreatureWriter(const v1::Experiment& experiment,
                                       Reporting::FileOutput output);

}  // namespace deme::results
