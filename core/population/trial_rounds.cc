#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/population/ancestry.h"
#include "core/population/encoding.h"
#include "core/population/rounds.h"

namespace deme::population {
namespace {

v1::TrialsResult ResultMessage(const std::vector<Evaluation>& evaluations) {
  const auto any = [&](const auto& needs) { return std::ranges::any_of(evaluations, needs); };
  const bool exact = any([](const Evaluation& one) { return !FitsFloat(one.fitness); });
  const bool extra = any([](const Evaluation& one) { return one.extra_trials > 0; });
  const bool changed = any([](const Evaluation& one) { return !one.changed_genome.empty(); });
  const bool noted = any([](const Evaluation& one) { return !one.note.empty(); });
  const bool stepped = any([](const Evaluation& one) { return one.steps > 0; });
  v1::TrialsResult message;
  for (const Evaluation& evaluation : evaluations) {
    message.add_fitness(static_cast<float>(evaluation.fitness));
    message.add_codes(CodeOf(evaluation));
    if (exact) message.add_exact_fitness(evaluation.fitness);
    if (extra) message.add_extra_trials(evaluation.extra_trials);
    if (changed) message.add_changed_genomes(evaluation.changed_genome);
    if (noted) message.add_notes(evaluation.note);
    if (stepped) message.add_steps(evaluation.steps);
    message.mutable_new_structures()->append(evaluation.new_structure.data(),
                                             evaluation.new_structure.size());
  }
  return message;
}

// Sending it spares the coordinator making every child for its census.
bool SendsStructure(const Individual& candidate, const Evaluation& evaluation, const Plan& plan) {
  return plan.takes_census && (evaluation.innovative || candidate.parent() == nullptr);
}

bool IsPossible(const Evaluation& evaluation, const Problem& problem) {
  const std::string& changed = evaluation.changed_genome;
  if (!changed.empty() && !problem.CheckGenome(changed).ok()) return false;
  const search::Settings& search = problem.plan().search;
  if (!evaluation.valid())
    return evaluation.fitness == search.invalid_merit && evaluation.niche == 0;
  return std::isfinite(evaluation.fitness) && evaluation.niche < search.niches;
}

absl::StatusOr<std::vector<Evaluation>> ParseResult(
    const std::string& bytes, std::span<const std::shared_ptr<Individual>> candidates,
    const Problem& problem) {
  const int64_t count = std::ssize(candidates);
  v1::TrialsResult message;
  const auto fits = [count](const auto& list) { return list.empty() || list.size() == count; };
  if (!message.ParseFromString(bytes) || message.fitness_size() != count ||
      message.codes_size() != count || !fits(message.exact_fitness()) ||
      !fits(message.extra_trials()) || !fits(message.changed_genomes()) || !fits(message.notes()) ||
      !fits(message.steps())) {
    return Refusal("the result is not that of ", count, " trials");
  }
  std::vector<Evaluation> evaluations(count);
  std::string_view structures = message.new_structures();
  const size_t structure_bytes = problem.plan().structure_bytes;
  for (int i = 0; i < count; ++i) {
    Evaluation& evaluation = evaluations[i];
    evaluation =
        FromCode(message.exact_fitness().empty() ? message.fitness(i) : message.exact_fitness(i),
                 message.codes(i));
    if (!message.extra_trials().empty()) evaluation.extra_trials = message.extra_trials(i);
    if (!message.changed_genomes().empty()) evaluation.changed_genome = message.changed_genomes(i);
    if (!message.notes().empty()) evaluation.note = message.notes(i);
    if (!message.steps().empty()) evaluation.steps = message.steps(i);
    if (SendsStructure(*candidates[i], evaluation, problem.plan())) {
      if (structures.size() < structure_bytes) return Refusal("a structure is missing");
      evaluation.new_structure.assign(structures.begin(), structures.begin() + structure_bytes);
      structures.remove_prefix(structure_bytes);
    }
    if (!IsPossible(evaluation, problem)) return Refusal("an outcome is impossible");
  }
  return evaluations;
}

void AddMates(std::span<const std::shared_ptr<Individual>> children,
              v1::PopulationPiece::Trials& trials) {
  std::unordered_map<Individual*, uint32_t> numbers = {{nullptr, 0}};
  for (const auto& child : children) {
    const auto [entry, is_new] = numbers.try_emplace(child->mate(), numbers.size());
    if (is_new) trials.add_mates(child->mate()->genome());
    trials.add_mate_numbers(entry->second);
  }
}

class TrialRounds final : public Rounds {
 public:
  using Rounds::Rounds;

  int64_t BeginRound() override {
    const StandardFloatMode float_mode;
    brood_ = run().islands().front().Ask(next_step());
    evaluations_.resize(brood_.size());
    return std::ssize(brood_);
  }

  v1::PieceTask Cut(int64_t first, int64_t count) override {
    const StandardFloatMode float_mode;
    v1::PopulationPiece piece;
    v1::PopulationPiece::Trials& trials = *piece.mutable_trials();
    trials.set_first_index(first);
    std::vector<Individual*> parents;
    for (const auto& child : brood_.subspan(first, count)) {
      if (child->proposed()) {
        trials.add_proposals(child->genome());
      } else if (child->parent() == nullptr) {
        trials.set_founders(trials.founders() + 1);
      } else if (parents.empty() || parents.back() != child->parent()) {
        parents.push_back(child->parent());
        trials.add_children(1);
      } else {
        ++*trials.mutable_children()->rbegin();
      }
    }
    WriteParents(parents, next_step(), block().problem(), trials);
    if (block().schedule().search.crossover > 0) AddMates(brood_.subspan(first, count), trials);
    return TaskOf(piece);
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    DEME_RETURN_IF_ERROR(CheckItems(first, count, std::ssize(brood_)));
    DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations,
                          ParseResult(result, brood_.subspan(first, count), block().problem()));
    std::ranges::move(evaluations, evaluations_.begin() + first);
    return absl::OkStatus();
  }

  void EndRound() override {
    const StandardFloatMode float_mode;
    const GenerationSummary summary = run().islands().front().Tell(evaluations_);
    block().CloseGeneration({&summary, 1});
    brood_ = {};
  }

 private:
  std::span<const std::shared_ptr<Individual>> brood_;
  std::vector<Evaluation> evaluations_;
};

absl::StatusOr<Brood> BroodOf(const v1::PopulationPiece& piece, const Problem& problem) {
  const v1::PopulationPiece::Trials& trials = piece.trials();
  const Schedule schedule(problem);
  const uint64_t count = std::accumulate(trials.children().begin(), trials.children().end(),
                                         uint64_t{trials.founders()} + trials.proposals_size());
  if (trials.first_index() + count > schedule.Candidates(piece.generation()) ||
      std::ranges::any_of(trials.mate_numbers(),
                          [&](int64_t number) { return number > trials.mates_size(); })) {
    return Refusal("the piece's trials do not fit the settings");
  }

  Brood mates = {nullptr};
  for (const std::string& genome : trials.mates()) {
    DEME_RETURN_IF_ERROR(problem.CheckGenome(genome));
    mates.push_back(std::make_shared<Individual>(genome, Lineage()));
  }
  std::vector<uint32_t> mate_numbers(trials.mate_numbers().begin(), trials.mate_numbers().end());
  mate_numbers.resize(count);

  Brood brood;
  Birth birth{.run = {piece.seed(), piece.replicate()},
              .generation = static_cast<uint32_t>(piece.generation()),
              .index = trials.first_index()};
  const auto add = [&](const std::shared_ptr<Individual>& parent, const std::string& proposal) {
    brood.push_back(std::make_shared<Individual>(
        problem, parent, mates[parent ? mate_numbers[brood.size()] : 0], birth, proposal));
    ++birth.index;
  };
  DEME_ASSIGN_OR_RETURN(const Brood parents, ReadParents(piece, problem));
  for (int i = 0; i < trials.children_size(); ++i) {
    for (uint32_t child = 0; child < trials.children(i); ++child) add(parents[i], {});
  }
  for (uint32_t founder = 0; founder < trials.founders(); ++founder) add(nullptr, {});
  for (const std::string& proposal : trials.proposals()) {
    DEME_RETURN_IF_ERROR(problem.CheckGenome(proposal));
    add(nullptr, proposal);
  }
  return brood;
}

}  // namespace

std::unique_ptr<SpreadRun> SpreadTrials(v1::Model model, std::unique_ptr<Block> block) {
  return std::make_unique<TrialRounds>(std::move(model), std::move(block));
}

absl::StatusOr<v1::TaskResult> ComputeTrials(const v1::PopulationPiece& piece, Problem& problem,
                                             Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const Brood brood, BroodOf(piece, problem));
  DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations, Evaluate(brood, problem, watch));
  double trials = 0;
  for (size_t i = 0; i < brood.size(); ++i) {
    Evaluation& evaluation = evaluations[i];
    trials += 1.0 + evaluation.extra_trials;
    if (!SendsStructure(*brood[i], evaluation, problem.plan())) continue;
    brood[i]->Learn(evaluation);
    const std::string_view structure = brood[i]->Structure(problem);
    evaluation.new_structure.assign(structure.begin(), structure.end());
  }
  v1::TaskResult result;
  result.set_piece(ResultMessage(evaluations).SerializeAsString());
  result.set_work(trials);
  return result;
}

}  // namespace deme::population
