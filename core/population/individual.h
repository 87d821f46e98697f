#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/population/lineage.h"
#include "core/population/problem.h"
#include "core/search/search.h"

namespace deme::population {

// An id is (generation * islands + island) * population + the place among that island's candidates.
// -1 stands for nobody, or for one who was stored before there were ids.
struct Pedigree {
  int64_t id = -1;
  int64_t parent = -1;
  int64_t mate = -1;
};

// One genome with its history. It starts as a parent and a birth, and works out the rest only when
// it is asked for. A coordinator thus makes only the few whose lines last for some generations.
class Individual final : public search::Genotype {
 public:
  // A founder if `parent` is null, unless the algorithm has proposed its genome. The problem must
  // outlive it.
  Individual(const Problem& problem, std::shared_ptr<Individual> parent,
             std::shared_ptr<Individual> mate, const Birth& birth, std::string proposal = {});
  // One that was stored or sent.
  Individual(std::string genome, Lineage lineage, const Pedigree& pedigree = {},
             std::vector<float> measures = {})
      : pedigree_(pedigree),
        genome_(std::move(genome)),
        measures_(std::move(measures)),
        lineage_(std::move(lineage)) {}

  static Individual& Of(const search::Member& member) {
    return static_cast<Individual&>(*member.genotype);
  }

  const std::string& genome() override;
  bool has_genome() const { return !genome_.empty(); }
  // Requires its evaluation and, where a census is taken, then needs no genome.
  std::string_view Structure(const Problem& problem);
  const Pedigree& pedigree() const { return pedigree_; }
  // Takes its fitness, and moves its measures and what it has become out of `evaluation`.
  void Learn(Evaluation& evaluation);
  // Those of its first evaluation.
  const std::vector<float>& measures() const { return measures_; }
  // That of its evaluation, unless it has since been stored or sent.
  const std::string& note() const { return note_; }
  // Requires its fitness. It also lets go of the parents.
  const Lineage& lineage();

  // These are for the time before `lineage()`.
  Individual* parent() const { return parent_.get(); }
  Individual* mate() const { return mate_.get(); }
  const Birth& birth() const { return birth_; }
  bool proposed() const { return proposed_; }
  // Whether it is made from its parent. A worker is not told the parent of a proposal.
  bool IsBred() const { return parent_ && !proposed_; }
  // Whether `genome` has another structure than the parent, if there is one.
  bool IsInnovation(std::string_view genome) const;
  // As in `Candidate`.
  bool IsNovel();

 private:
  // Null once genome and lineage are both known.
  const Problem* problem_ = nullptr;
  std::shared_ptr<Individual> parent_;
  std::shared_ptr<Individual> mate_;
  Birth birth_;
  Pedigree pedigree_;
  bool proposed_ = false;
  double fitness_ = search::kNoFitness;
  // Empty until it is known.
  std::string genome_;
  // Stands in until then, where a census is taken.
  StructureBytes structure_;
  std::string note_;
  std::vector<float> measures_;
  Lineage lineage_;
};

using Brood = std::vector<std::shared_ptr<Individual>>;

// Tries individuals together, so that they share SIMD lanes whichever runs they belong to. An
// invalid one gets the plan's `invalid_merit` as its fitness. `headways` is empty, or has one for
// each.
absl::StatusOr<std::vector<Evaluation>> Evaluate(const Brood& brood, Problem& problem, Watch& watch,
                                                 std::span<Headway> headways = {});

}  // namespace deme::population
