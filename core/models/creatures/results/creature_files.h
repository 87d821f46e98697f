#pragma once

#include <cstdint>
#include <functional>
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

// One run of a block, while that is being read.
struct StoredRun {
  const v1::Evolution& settings;
  const StoredBlock& block;
  int index;

  int64_t replicate() const { return block.block.first_replicate() + index; }
  const v1::EvolutionRecord::Run& record() const { return block.last->evolution().runs(index); }
  // Until the run is done, without what only its end finds out.
  v1::EvolutionRecord::Run SoFar() const;
};

// Shows each run that has a record.
class RunVisitor final : public Reader {
 public:
  explicit RunVisitor(std::function<absl::Status(const StoredRun&)> visit)
      : visit_(std::move(visit)) {}

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override {
    for (int index = 0; block.last && index < block.block.runs(); ++index)
      DEME_RETURN_IF_ERROR(visit_({condition.settings.evolution(), block, index}));
    return absl::OkStatus();
  }

 private:
  std::function<absl::Status(const StoredRun&)> visit_;
};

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
