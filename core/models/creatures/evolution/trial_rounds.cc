#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/genome_bytes.h"
#include "core/models/creatures/evolution/refusal.h"
#include "core/models/creatures/evolution/rounds.h"

namespace deme::evolution {
namespace {

bool IsPossible(const Verdict& verdict, const Rules& rules) {
  if (!verdict.valid()) return verdict.fitness == voxel::kInvalidFitness && verdict.niche == 0;
  return std::isfinite(verdict.fitness) && verdict.niche < rules.search.niches;
}

class TrialRounds final : public Rounds {
 public:
  using Rounds::Rounds;

  int64_t BeginRound() override {
    const StandardFloatMode float_mode;
    brood_ = run().islands().front().Ask(next_step());
    verdicts_.assign(brood_.size(), {});
    return std::ssize(brood_);
  }

  v1::PieceTask Cut(int64_t first, int64_t count) override {
    const StandardFloatMode float_mode;
    v1::EvolutionPiece piece;
    v1::EvolutionPiece::Trials& trials = *piece.mutable_trials();
    trials.set_first_index(first);
    std::vector<Individual*> parents;
    for (const auto& child : brood_.subspan(first, count)) {
      if (child->parent() == nullptr) {
        trials.set_founders(trials.founders() + 1);
      } else if (parents.empty() || parents.back() != child->parent()) {
        parents.push_back(child->parent());
        trials.add_children(1);
      } else {
        ++*trials.mutable_children()->rbegin();
      }
    }
    std::string& genomes = *trials.mutable_parents();
    genomes.reserve(parents.size() * block().rules().GenomeBytes());
    for (Individual* parent : parents) AppendGenome(parent->genome(), genomes);
    return TaskOf(piece);
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    DEME_RETURN_IF_ERROR(CheckItems(first, count, std::ssize(verdicts_)));
    v1::TrialsResult message;
    if (!message.ParseFromString(result) || message.fitness_size() != count ||
        message.codes_size() != count) {
      return Refusal("the result is not that of ", count, " trials");
    }
    std::vector<Verdict> verdicts(count);
    for (int i = 0; i < count; ++i) {
      verdicts[i] = Verdict::FromCode(message.fitness(i), message.codes(i));
      if (!IsPossible(verdicts[i], block().rules())) return Refusal("an outcome is impossible");
    }
    std::ranges::copy(verdicts, verdicts_.begin() + first);
    return absl::OkStatus();
  }

  void EndRound() override {
    const StandardFloatMode float_mode;
    const Tally tally = run().islands().front().Tell(verdicts_);
    block().CloseGeneration({&tally, 1});
    verdicts_.clear();
  }

 private:
  std::span<const std::shared_ptr<Individual>> brood_;
  std::vector<Verdict> verdicts_;
};

absl::StatusOr<std::vector<std::shared_ptr<Individual>>> BroodOf(const v1::EvolutionPiece& piece,
                                                                 const Breeder& breeder) {
  const v1::EvolutionPiece::Trials& trials = piece.trials();
  const Rules& rules = breeder.rules();
  const uint64_t count = std::accumulate(trials.children().begin(), trials.children().end(),
                                         uint64_t{trials.founders()});
  const size_t genome_bytes = rules.GenomeBytes();
  if (trials.first_index() + count > rules.Trials(piece.generation()) ||
      trials.parents().size() != trials.children_size() * genome_bytes) {
    return Refusal("the piece's trials do not fit the settings");
  }

  std::vector<std::shared_ptr<Individual>> brood;
  Birth birth{.generation = static_cast<uint32_t>(piece.generation()),
              .index = trials.first_index()};
  const auto add = [&](const std::shared_ptr<Individual>& parent, uint32_t children) {
    for (uint32_t i = 0; i < children; ++i, ++birth.index) {
      brood.push_back(std::make_shared<Individual>(breeder, parent, birth));
    }
  };
  std::string_view parents = trials.parents();
  for (const uint32_t children : trials.children()) {
    DEME_ASSIGN_OR_RETURN(voxel::Genome parent,
                          ParseGenome(parents.substr(0, genome_bytes), rules));
    parents.remove_prefix(genome_bytes);
    add(std::make_shared<Individual>(std::move(parent), Lineage()), children);
  }
  add(nullptr, trials.founders());
  return brood;
}

}  // namespace

std::unique_ptr<SpreadRun> SpreadTrials(v1::Model model, std::unique_ptr<Block> block) {
  return std::make_unique<TrialRounds>(std::move(model), std::move(block));
}

absl::StatusOr<v1::TaskResult> ComputeTrials(const v1::EvolutionPiece& piece,
                                             const Breeder& breeder, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const auto brood, BroodOf(piece, breeder));
  DEME_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts,
                        Judge(breeder.rules(), watch).Try(brood));
  v1::TrialsResult message;
  for (const Verdict& verdict : verdicts) {
    message.add_fitness(verdict.fitness);
    message.add_codes(verdict.code());
  }
  v1::TaskResult result;
  result.set_piece(message.SerializeAsString());
  result.set_work(static_cast<double>(verdicts.size()));
  return result;
}

}  // namespace deme::evolution
