#include "core/population/individual.h"

#include "core/base/refusal.h"

namespace deme::population {

Individual::Individual(const Problem& problem, std::shared_ptr<Individual> parent,
                       std::shared_ptr<Individual> mate, const Birth& birth, std::string proposal)
    : problem_(&problem),
      parent_(std::move(parent)),
      mate_(std::move(mate)),
      birth_(birth),
      proposed_(!proposal.empty()),
      genome_(std::move(proposal)) {
  const Plan& plan = problem.plan();
  pedigree_.id =
      (int64_t{birth.generation} * plan.islands + birth.island) * plan.search.population +
      birth.index;
  if (parent_) pedigree_.parent = parent_->pedigree_.id;
  if (mate_) pedigree_.mate = mate_->pedigree_.id;
}

const std::string& Individual::genome() {
  if (!genome_.empty()) return genome_;
  if (mate_) {
    genome_ = problem_->Child(problem_->Cross(parent_->genome(), mate_->genome(), birth_), birth_);
  } else {
    genome_ = parent_ ? problem_->Child(parent_->genome(), birth_) : problem_->Founder(birth_);
  }
  return genome_;
}

std::string_view Individual::Structure(const Problem& problem) {
  if (genome_.empty() && !structure_.empty()) return {structure_.data(), structure_.size()};
  return problem.Structure(genome());
}

void Individual::Learn(Evaluation& evaluation) {
  fitness_ = evaluation.valid() ? evaluation.fitness : search::kNoFitness;
  if (!evaluation.changed_genome.empty()) genome_ = std::move(evaluation.changed_genome);
  measures_ = std::move(evaluation.measures);
  if (genome_.empty() && problem_->plan().takes_census) {
    std::string_view structure(evaluation.new_structure.data(), evaluation.new_structure.size());
    if (structure.empty() && parent_) structure = parent_->Structure(*problem_);
    structure_.assign(structure.begin(), structure.end());
  }
  if (!evaluation.note.empty()) note_ = evaluation.note;
}

bool Individual::IsInnovation(std::string_view genome) const {
  return parent_ && problem_->Structure(parent_->genome()) != problem_->Structure(genome);
}

bool Individual::IsNovel() { return !proposed_ && (!parent_ || IsInnovation(genome())); }

const Lineage& Individual::lineage() {
  if (problem_ == nullptr) return lineage_;
  if (parent_) lineage_ = parent_->lineage();
  if (!parent_ || IsInnovation(genome())) {
    lineage_ =
        lineage_.With({birth_.generation, fitness_, std::string(problem_->Structure(genome()))},
                      problem_->plan().search.invalid_merit);
  }
  problem_ = nullptr;
  parent_ = mate_ = nullptr;
  return lineage_;
}

absl::StatusOr<std::vector<Evaluation>> Evaluate(const Brood& brood, Problem& problem, Watch& watch,
                                                 std::span<Headway> headways) {
  constexpr size_t kGenomesPerPulse = 64;
  std::vector<Candidate> candidates(brood.size());
  for (size_t i = 0; i < brood.size(); ++i) {
    if (i % kGenomesPerPulse == 0 && !watch.Pulse()) return Cancelled();
    Individual& one = *brood[i];
    candidates[i] = {one.genome(), one.birth(), one.IsNovel()};
    if (!headways.empty()) candidates[i].headway = &headways[i];
  }
  DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations, problem.Evaluate(candidates, watch));
  for (size_t i = 0; i < brood.size(); ++i) {
    Evaluation& evaluation = evaluations[i];
    const std::string& changed = evaluation.changed_genome;
    evaluation.innovative =
        brood[i]->IsBred() &&
        (changed.empty() ? candidates[i].novel : brood[i]->IsInnovation(changed));
    if (!evaluation.valid()) evaluation.fitness = problem.plan().search.invalid_merit;
    evaluation.measures.resize(problem.plan().measures, search::kNoFitness);
  }
  return evaluations;
}

}  // namespace deme::population
