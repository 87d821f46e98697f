#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "core/base/refusal.h"
#include "core/population/ancestry.h"
#include "core/population/encoding.h"
#include "core/population/pausing.h"
#include "core/population/rounds.h"

namespace deme::population {
namespace {

using Trials = v1::PopulationPiece::Trials;

v1::TrialsResult ResultMessage(const std::vector<Evaluation>& evaluations) {
  const auto any = [&](const auto& needs) { return std::ranges::any_of(evaluations, needs); };
  const bool peaked = any([](const Evaluation& one) { return !std::isnan(one.peak.score); });
  const bool extra = any([](const Evaluation& one) { return one.extra_trials > 0; });
  const bool changed = any([](const Evaluation& one) { return !one.changed_genome.empty(); });
  const bool noted = any([](const Evaluation& one) { return !one.note.empty(); });
  const bool stepped = any([](const Evaluation& one) { return one.steps > 0; });
  v1::TrialsResult message;
  for (const Evaluation& evaluation : evaluations) {
    message.add_fitness(evaluation.fitness);
    message.add_codes(CodeOf(evaluation));
    if (peaked) message.add_peaks(evaluation.peak.score);
    if (peaked) message.add_peak_trials(evaluation.peak.trial);
    message.mutable_measures()->Add(evaluation.measures.begin(), evaluation.measures.end());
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
  return plan.takes_census && (evaluation.innovative || !candidate.IsBred());
}

bool IsPossible(const Evaluation& evaluation, const Problem& problem) {
  const std::string& changed = evaluation.changed_genome;
  if (!changed.empty() && !problem.CheckGenome(changed).ok()) return false;
  if (std::isinf(evaluation.peak.score)) return false;
  const search::Settings& search = problem.plan().search;
  if (!evaluation.valid())
    return evaluation.fitness == search.invalid_merit && evaluation.niche == 0;
  return std::isfinite(evaluation.fitness) && evaluation.niche < search.niches;
}

absl::StatusOr<std::vector<Evaluation>> ParseResult(
    const std::string& bytes, std::span<const std::shared_ptr<Individual>> candidates,
    const Problem& problem) {
  const int64_t count = std::ssize(candidates);
  const int64_t measures = problem.plan().measures;
  v1::TrialsResult message;
  const auto fits = [count](const auto& list) { return list.empty() || list.size() == count; };
  if (!message.ParseFromString(bytes) || message.fitness_size() != count ||
      message.codes_size() != count || !fits(message.peaks()) ||
      message.peak_trials_size() != message.peaks_size() ||
      message.measures_size() != count * measures || !fits(message.extra_trials()) ||
      !fits(message.changed_genomes()) || !fits(message.notes()) || !fits(message.steps())) {
    return Refusal("the result is not that of ", count, " trials");
  }
  std::vector<Evaluation> evaluations(count);
  std::string_view structures = message.new_structures();
  const size_t structure_bytes = problem.plan().structure_bytes;
  for (int i = 0; i < count; ++i) {
    Evaluation& evaluation = evaluations[i];
    evaluation = FromCode(message.fitness(i), message.codes(i));
    if (!message.peaks().empty()) evaluation.peak = {message.peaks(i), message.peak_trials(i)};
    const auto own_measures = message.measures().begin() + i * measures;
    evaluation.measures.assign(own_measures, own_measures + measures);
    if (!message.extra_trials().empty()) evaluation.extra_trials = message.extra_trials(i);
    if (!message.changed_genomes().empty())
      evaluation.changed_genome = std::move(*message.mutable_changed_genomes(i));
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

void AddMates(std::span<const std::shared_ptr<Individual>> children, Trials& trials) {
  std::unordered_map<Individual*, uint32_t> numbers = {{nullptr, 0}};
  for (const auto& child : children) {
    const auto [entry, is_new] = numbers.try_emplace(child->mate(), numbers.size());
    if (is_new) trials.add_mates(child->mate()->genome());
    trials.add_mate_numbers(entry->second);
  }
}

// They are neighbours on one island.
void WriteTrials(std::span<const std::shared_ptr<Individual>> candidates, const Problem& problem,
                 Trials& trials) {
  const Birth& first = candidates.front()->birth();
  trials.set_island(first.island);
  trials.set_first_index(first.index);
  std::vector<Individual*> parents;
  for (const auto& child : candidates) {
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
  WriteParents(parents, first.generation, problem, trials);
  if (problem.plan().search.crossover > 0) AddMates(candidates, trials);
}

class TrialRound final : public Round {
 public:
  explicit TrialRound(Block& block) : block_(block) {
    for (Island& island : block.runs().front().islands()) {
      const Brood& own = island.Ask(block.next_generation());
      brood_.insert(brood_.end(), own.begin(), own.end());
      ends_.push_back(std::ssize(brood_));
    }
    evaluations_.resize(brood_.size());
  }

  int64_t items() const override { return std::ssize(evaluations_); }

  void Cut(int64_t first, int64_t count, v1::PopulationPiece& piece) override {
    for (const int64_t last_end = first + count; first < last_end;) {
      const int64_t end = std::min(last_end, *std::ranges::upper_bound(ends_, first));
      WriteTrials(std::span(brood_).subspan(first, end - first), block_.problem(),
                  piece.has_trials() ? *piece.add_further_trials() : *piece.mutable_trials());
      first = end;
    }
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    DEME_ASSIGN_OR_RETURN(
        std::vector<Evaluation> evaluations,
        ParseResult(result, std::span(brood_).subspan(first, count), block_.problem()));
    std::ranges::move(evaluations, evaluations_.begin() + first);
    return absl::OkStatus();
  }

  void End() override {
    brood_.clear();
    std::vector<GenerationSummary> summaries;
    int64_t first = 0;
    for (Island& island : block_.runs().front().islands()) {
      const int64_t end = ends_[summaries.size()];
      summaries.push_back(island.Tell(std::span(evaluations_).subspan(first, end - first)));
      first = end;
    }
    block_.CloseGeneration(summaries);
  }

 private:
  Block& block_;
  // Island by island, and where each island's part ends.
  Brood brood_;
  std::vector<int64_t> ends_;
  std::vector<Evaluation> evaluations_;
};

absl::Status AddBrood(const v1::PopulationPiece& piece, const Trials& trials,
                      const Problem& problem, const Schedule& schedule, Brood& brood) {
  const uint64_t count = std::accumulate(trials.children().begin(), trials.children().end(),
                                         uint64_t{trials.founders()} + trials.proposals_size());
  if (trials.island() >= schedule.islands ||
      trials.first_index() + count >
          schedule.Candidates(piece.generation()) + schedule.search.retrials ||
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

  Birth birth{{piece.seed(), piece.replicate()},
              static_cast<uint32_t>(piece.generation()),
              trials.island(),
              trials.first_index()};
  const auto add = [&](const std::shared_ptr<Individual>& parent, const std::string& proposal) {
    const uint32_t mate = parent ? mate_numbers[birth.index - trials.first_index()] : 0;
    brood.push_back(std::make_shared<Individual>(problem, parent, mates[mate], birth, proposal));
    ++birth.index;
  };
  DEME_ASSIGN_OR_RETURN(const Brood parents, ReadParents(trials, birth, problem));
  for (int i = 0; i < trials.children_size(); ++i) {
    for (uint32_t child = 0; child < trials.children(i); ++child) add(parents[i], {});
  }
  for (uint32_t founder = 0; founder < trials.founders(); ++founder) add(nullptr, {});
  for (const std::string& proposal : trials.proposals()) {
    DEME_RETURN_IF_ERROR(problem.CheckGenome(proposal));
    add(nullptr, proposal);
  }
  return absl::OkStatus();
}

v1::TaskResult ResultOf(const Brood& brood, std::vector<Evaluation> evaluations,
                        const Problem& problem) {
  double trials = 0;
  for (size_t i = 0; i < brood.size(); ++i) {
    Evaluation& evaluation = evaluations[i];
    trials += 1.0 + evaluation.extra_trials;
    if (!SendsStructure(*brood[i], evaluation, problem.plan())) continue;
    const std::string& changed = evaluation.changed_genome;
    const std::string_view structure =
        problem.Structure(changed.empty() ? brood[i]->genome() : changed);
    evaluation.new_structure.assign(structure.begin(), structure.end());
  }
  v1::TaskResult result;
  result.set_piece(ResultMessage(evaluations).SerializeAsString());
  result.set_work(trials);
  return result;
}

}  // namespace

std::unique_ptr<Round> BeginTrials(Block& block) { return std::make_unique<TrialRound>(block); }

absl::StatusOr<v1::TaskResult> ComputeTrials(const v1::PopulationPiece& piece,
                                             const v1::Headway* headway, Problem& problem,
                                             Watch& watch) {
  const Schedule schedule(problem);
  Brood brood;
  DEME_RETURN_IF_ERROR(AddBrood(piece, piece.trials(), problem, schedule, brood));
  for (const Trials& trials : piece.further_trials())
    DEME_RETURN_IF_ERROR(AddBrood(piece, trials, problem, schedule, brood));
  std::optional<Pausing> pausing;
  if (headway != nullptr && schedule.learns) pausing.emplace(*headway, brood.size(), watch);
  absl::StatusOr<std::vector<Evaluation>> evaluations =
      pausing ? Evaluate(brood, problem, *pausing, pausing->headways())
              : Evaluate(brood, problem, watch);
  if (evaluations.ok()) return ResultOf(brood, *std::move(evaluations), problem);
  if (!pausing || !pausing->has_paused()) return evaluations.status();
  v1::TaskResult unfinished;
  *unfinished.mutable_headway() = pausing->Write();
  return unfinished;
}

}  // namespace deme::population
