#include "core/population/individual.h"

#include "core/base/refusal.h"

namespace deme::population {

const std::string& Individual::genome() {
  if (genome_.empty()) {
    genome_ = parent_ ? problem_->Child(parent_->genome(), birth_) : problem_->Founder(birth_);
  }
  return genome_;
}

void Individual::Learn(const Evaluation& evaluation) {
  fitness_ = evaluation.valid() ? evaluation.fitness : search::kNoFitness;
  if (!evaluation.changed_genome.empty()) genome_ = evaluation.changed_genome;
  if (!evaluation.note.empty()) note_ = evaluation.note;
}

bool Individual::IsInnovation(std::string_view genome) const {
  return parent_ && problem_->Structure(parent_->genome()) != problem_->Structure(genome);
}

const Lineage& Individual::lineage() {
  if (problem_ == nullptr) return lineage_;
  if (parent_) lineage_ = parent_->lineage();
  if (!parent_ || IsInnovation(genome())) {
    lineage_ =
        lineage_.With({birth_.generation, fitness_, std::string(problem_->Structure(genome()))},
                      problem_->plan().search.invalid_merit);
  }
  problem_ = nullptr;
  parent_ = nullptr;
  return lineage_;
}

absl::StatusOr<std::vector<Evaluation>> Evaluate(const Brood& brood, Problem& problem,
                                                 Watch& watch) {
  constexpr size_t kGenomesPerPulse = 64;
  std::vector<Candidate> candidates(brood.size());
  for (size_t i = 0; i < brood.size(); ++i) {
    if (i % kGenomesPerPulse == 0 && !watch.Pulse()) return Cancelled();
    candidates[i] = {brood[i]->genome(), brood[i]->birth()};
  }
  DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations, problem.Evaluate(candidates, watch));
  for (size_t i = 0; i < brood.size(); ++i) {
    Evaluation& evaluation = evaluations[i];
    const std::string& changed = evaluation.changed_genome;
    evaluation.innovative = brood[i]->IsInnovation(changed.empty() ? brood[i]->genome() : changed);
    if (!evaluation.valid()) evaluation.fitness = problem.plan().search.invalid_merit;
  }
  return evaluations;
}

}  // namespace deme::population
