#pragma once

// What a model tells core/population, which then runs its searches: in one place or spread over
// workers, on islands, and from checkpoints.

#include <cstdint>
#include <limits>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/base/status.h"
#include "core/math/random.h"
#include "core/math/watch.h"
#include "core/population/champions.h"
#include "core/population/generation.h"
#include "core/population/headway.h"
#include "core/search/search.h"
#include "deme/v1/task.pb.h"

namespace deme::population {

class Run;

// Names a genome, and with that its random numbers.
struct Birth {
  RunSeed run;
  uint32_t generation = 0;
  uint32_t island = 0;
  uint32_t index = 0;

  // A problem numbers its purposes from 1, since selection has 0.
  Random Stream(uint64_t purpose) const {
    return {run, purpose, generation, uint64_t{island} << 32 | index};
  }
};

struct Candidate {
  std::string_view genome;
  Birth birth;
  // Whether it is a founder, or a child whose structure is not its parent's.
  bool novel = false;
  // Null unless its training may pause.
  Headway* headway = nullptr;
};

// A structure of the usual size takes no allocation.
using StructureBytes = absl::InlinedVector<char, 32>;

// All that a search needs to know of a candidate's trials.
struct Evaluation {
  // Its best single trial, by the problem's own score and numbering.
  struct Peak {
    double score = search::kNoFitness;
    uint64_t trial = 0;
  };

  // Any finite number; it is not used if the candidate is invalid.
  double fitness = 0;
  // 0 for a valid candidate, or else one of the problem's causes, from 1 to `kInvalidCauses`.
  uint8_t invalid = 0;
  // In a MAP-Elites archive; otherwise 0.
  uint32_t niche = 0;
  // Beyond the one that each candidate takes.
  uint32_t extra_trials = 0;
  // What the candidate has become, as by learning; empty if it is as it was.
  std::string changed_genome;
  // Whether its structure is not its parent's. The problem need not set this.
  bool innovative = false;
  // For the record alone, such as why it is invalid. No hash or state has it.
  std::string note;
  // Of all its trials, in the problem's own unit. No hash has it.
  uint64_t steps = 0;
  // Where a census is taken far from the trial: its structure, unless that is its parent's.
  StructureBytes new_structure;
  // States have these two, and no hash does. An invalid candidate may have a peak too.
  Peak peak;
  // `Plan::measures` numbers, of which any may be NaN. None at all stands for that many NaN.
  std::vector<float> measures;

  bool valid() const { return invalid == 0; }
};

// A part of the finals of a run that has ended. No hash or state has it.
struct Exam {
  Champion entrant;
  // These two are in the problem's own terms: what is asked, and what came of it.
  uint64_t kind = 0;
  std::string verdict;
};

// The same, where it is held.
struct Examinee {
  std::string_view genome;
  RunSeed run;
  uint64_t kind = 0;
};

// One condition's search, in numbers.
struct Plan {
  search::Settings search;
  uint32_t islands = 1;
  uint32_t migration_interval = 1;
  uint32_t migrants = 0;
  // These two decide where a run ends, and never its course. Unless `max_steps` is 0, it ends with
  // the first generation that brings its steps to that, if that comes sooner.
  int64_t last_generation = 0;
  uint64_t max_steps = 0;
  // How many of its fittest candidates a run keeps for its finals: see `Run::Shortlist`.
  uint32_t shortlist = 0;
  // Of each `Evaluation`.
  uint32_t measures = 0;

  // The usual sizes of a genome and of its structure.
  size_t genome_bytes = 0;
  size_t structure_bytes = 0;
  // Unless 0, a champion keeps only so much of its genome, whose rest is for its children.
  size_t champion_bytes = 0;
  // Evaluation is quickest for a multiple of this many candidates.
  int64_t lanes = 1;
  // Whether each generation's summary lists the members. All structures then have one size.
  bool takes_census = false;
  // Whether each novel candidate trains, perhaps for minutes. See `Headway`.
  bool learns = false;

  // Each island's share of the shortlist.
  uint32_t leaders() const { return (shortlist + islands - 1) / islands; }
};

// One condition's search. Genomes are bytes, never empty, that only the problem looks into. For one
// thread at a time.
class Problem {
 public:
  virtual ~Problem() = default;

  virtual const Plan& plan() const = 0;
  // Starts an island's search, or carries on with these members.
  virtual std::unique_ptr<search::Search> MakeSearch(std::vector<search::Member> members) const {
    return search::Search::Create(plan().search, std::move(members));
  }

  // Each of these depends on its arguments alone, so that any machine can make it again.
  virtual std::string Founder(const Birth& birth) const = 0;
  virtual std::string Child(std::string_view parent, const Birth& birth) const = 0;
  // What a child with a mate is made from, in place of its parent.
  virtual std::string Cross(std::string_view parent, std::string_view /*mate*/,
                            const Birth& /*birth*/) const {
    return std::string(parent);
  }
  // The part of a genome whose change is an innovation and a step in its lineage, such as a body.
  std::string_view Structure(std::string_view genome) const {
    return genome.substr(0, plan().structure_bytes);
  }

  // These two refuse bytes from outside that could not be tried.
  virtual absl::Status CheckGenome(std::string_view genome) const = 0;
  virtual absl::Status CheckStructure(std::string_view structure) const = 0;

  // Candidates may belong to different runs, and each evaluation depends on its candidate alone.
  // CANCELLED once `watch.Pulse()` is false.
  virtual absl::StatusOr<std::vector<Evaluation>> Evaluate(std::span<const Candidate> candidates,
                                                           Watch& watch) = 0;

  // The next round of the finals of a run that has ended, or none once they are over. It may go by
  // `run.exams()`, and is quick, since a coordinator calls it.
  virtual std::vector<Exam> NextExams(const Run& /*run*/) const { return {}; }
  // A verdict for each, which depends on its examinee alone. Otherwise like `Evaluate`.
  virtual absl::StatusOr<std::vector<std::string>> Examine(std::span<const Examinee> /*examinees*/,
                                                           Watch& /*watch*/) {
    return absl::InvalidArgumentError("this search has no finals");
  }
  // Refuses a verdict from outside that the two calls that read it could not use.
  virtual absl::Status CheckVerdict(uint64_t /*kind*/, std::string_view /*verdict*/) const {
    return absl::OkStatus();
  }

  // Comes before the three below.
  virtual void SetRecord(const v1::Record& /*record*/) {}
  // Sees each generation of each run, recorded or not, once it is closed.
  virtual void AddGeneration(const Run& /*run*/, v1::Stretch& /*stretch*/) {}
  // Adds a recorded generation of the block's `run`th run to the stretch's record.
  virtual void AddRow(int run, const GenerationSummary& summary, v1::Stretch& stretch) const = 0;
  // Adds the rest, such as champions, once the stretch has its `end_step` and any finals are over.
  virtual absl::Status FinishRecord(std::span<const Run> runs, v1::Stretch& stretch,
                                    Watch& watch) = 0;

  // For its individuals, which come and go by the thousand.
  std::pmr::memory_resource& pool() const { return pool_; }

 private:
  mutable std::pmr::unsynchronized_pool_resource pool_;
};

}  // namespace deme::population
