#include "core/models/creatures/evolution/problem.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/breeder.h"
#include "core/models/creatures/evolution/cma_es.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/evogym_ga.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/niche.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/evolution/record.h"
#include "core/models/creatures/evolution/record_check.h"
#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/training/trainer.h"
#include "core/models/creatures/trial/genome_bytes.h"
#include "core/models/creatures/trial/scoring.h"

namespace deme::evolution {
namespace {

using population::Birth;
using population::Candidate;
using population::Evaluation;

// Genomes are unpacked this many at a time, so that a large population is not held twice.
constexpr size_t kBatch = 1024;
// With the ladder and the first champion, about two sets of lanes.
constexpr uint32_t kShortlist = 24;

// The algorithms of `MakeSearch` are none of these, and take only the population from the plan.
search::Algorithm AlgorithmOf(const v1::Evolution& settings) {
  if (settings.algorithm() == v1::Evolution::AFPO) return search::Algorithm::kAfpo;
  return settings.algorithm() == v1::Evolution::MAP_ELITES ? search::Algorithm::kMapElites
                                                           : search::Algorithm::kGa;
}

// Whether every candidate trains a little, and not just each new body for long.
bool TrainsEachCandidate(const v1::Evolution& settings) {
  return TrainsOneBody(settings) || Codesigns(settings);
}

// Null where brains do not train.
std::unique_ptr<Trainer> TrainerOf(const v1::Evolution& settings) {
  if (UsesPpo(settings)) return PpoTrainerOf(settings);
  const v1::Evolution::Learning& learning = settings.learning();
  return learning.trials() > 0 ? MakeCmaEsTrainer(learning.trials(), learning.step_size())
                               : nullptr;
}

// Those that propose their own candidates keep nobody, or try them again themselves.
uint32_t RetrialsOf(const v1::Evolution& settings, const TrialSetup& setup) {
  if (!settings.checks() || !DrawsLots(settings, setup) ||
      settings.algorithm() == v1::Evolution::CMA_ES || ImpliesPpo(settings))
    return 0;
  return settings.algorithm() == v1::Evolution::GA ? settings.elites() : 2;
}

population::Plan PlanOf(const v1::Evolution& settings, const TrialSetup& setup,
                        const Physics::Traits& physics, const GenomeFormat& format) {
  const uint32_t bins = settings.map_elites().bins();
  const bool learns =
      UsesPpo(settings) ? !TrainsEachCandidate(settings) : settings.learning().trials() > 0;
  return {.search = {.algorithm = AlgorithmOf(settings),
                     .population = PopulationOf(settings),
                     .invalid_merit = physics.invalid_merit,
                     .crossover = settings.crossover(),
                     .retrials = RetrialsOf(settings, setup),
                     .elites = TrainsOneBody(settings) ? 0 : settings.elites(),
                     .tournament = settings.tournament(),
                     .newcomers = settings.afpo().newcomers(),
                     .protect_innovation = settings.afpo().protect_innovation(),
                     .niches = settings.algorithm() == v1::Evolution::MAP_ELITES ? bins * bins : 1,
                     .tournament_growth = settings.map_elites().tournament_growth()},
          .islands = settings.islands(),
          .migration_interval = settings.migration().interval(),
          .migrants = settings.migration().migrants(),
          .last_generation = settings.generations(),
          .max_steps = settings.max_steps(),
          .shortlist = settings.checks() ? kShortlist : 0,
          .measures = static_cast<uint32_t>(settings.rules().measures_size() + FiguresOf(settings)),
          .genome_bytes = format.Size() + MemoryBytes(settings, physics.weights()),
          .structure_bytes = format.cells(),
          .champion_bytes = UsesPpo(settings) ? format.Size() : 0,
          // A learner's own trials fill the lanes.
          .lanes = learns ? 1 : physics.lanes,
          .takes_census = true,
          .learns = learns};
}

class CreatureProblem final : public population::Problem {
 public:
  CreatureProblem(const v1::Evolution& settings, const TrialSetup& setup)
      : settings_(settings),
        physics_(Physics::For(setup)),
        trainer_(TrainerOf(settings)),
        format_(FormatOf(settings, *physics_)),
        plan_(PlanOf(settings, setup, physics_->traits(), format_)),
        axes_(AxesOf(settings)),
        breeder_(settings, *physics_),
        records_(settings_, *physics_) {}

  const population::Plan& plan() const override { return plan_; }

  std::unique_ptr<search::Search> MakeSearch(std::vector<search::Member> members) const override {
    switch (settings_.algorithm()) {
      case v1::Evolution::CMA_ES:
        return MakeCreatureCmaEs(settings_, *physics_, std::move(members));
      case v1::Evolution::CODESIGN:
        return codesign::MakeSearch(BriefOf(settings_), *physics_, std::move(members));
      case v1::Evolution::EVOGYM_GA:
        return MakeEvogymGa(settings_, *physics_, std::move(members));
      default:
        return Problem::MakeSearch(std::move(members));
    }
  }

  std::string Founder(const Birth& birth) const override {
    return GenomeBytes(breeder_.Founder(birth));
  }

  std::string Child(std::string_view parent, const Birth& birth) const override {
    return GenomeBytes(breeder_.Child(format_.GenomeIn(parent), birth));
  }

  std::string Cross(std::string_view parent, std::string_view mate,
                    const Birth& birth) const override {
    return GenomeBytes(breeder_.Cross(format_.GenomeIn(parent), format_.GenomeIn(mate), birth));
  }

  absl::Status CheckGenome(std::string_view bytes) const override {
    if (UsesPpo(settings_) ? bytes.size() < format_.Size() : bytes.size() != format_.Size())
      return Refusal("a genome has the wrong size");
    const voxel::Genome genome = format_.GenomeIn(bytes);
    DEME_RETURN_IF_ERROR(CheckPolicy(genome.weights, physics_->setup()));
    if (!std::ranges::all_of(genome.weights, [](float weight) { return std::isfinite(weight); })) {
      return Refusal("a weight is not a finite number");
    }
    if (Codesigns(settings_) && !genome.memory.empty() &&
        !codesign::Slip::In(genome.memory, physics_->setup().layout().policy())) {
      return Refusal("a turn is damaged");
    }
    if (!genome.cppn.empty()) DEME_RETURN_IF_ERROR(CheckCppn(genome.cppn));
    return physics_->CheckBody(genome.body);
  }

  absl::Status CheckStructure(std::string_view bytes) const override {
    if (bytes.size() != plan_.structure_bytes) return Refusal("a body has the wrong size");
    return physics_->CheckBody(format_.BodyIn(bytes));
  }

  absl::StatusOr<std::vector<Evaluation>> Evaluate(std::span<const Candidate> candidates,
                                                   Watch& watch) override {
    std::vector<Evaluation> evaluations(candidates.size());
    for (size_t first = 0; first < candidates.size(); first += kBatch) {
      const size_t count = std::min(kBatch, candidates.size() - first);
      DEME_RETURN_IF_ERROR(EvaluateBatch(candidates.subspan(first, count),
                                         std::span(evaluations).subspan(first, count), watch));
    }
    return evaluations;
  }

  std::vector<population::Exam> NextExams(const population::Run& run) const override {
    return Finals(settings_, *physics_, run).NextRound(*this);
  }

  absl::StatusOr<std::vector<std::string>> Examine(std::span<const population::Examinee> examinees,
                                                   Watch& watch) override {
    std::map<uint64_t, std::vector<size_t>> by_kind;
    for (size_t i = 0; i < examinees.size(); ++i) by_kind[examinees[i].kind].push_back(i);
    std::vector<std::string> answers(examinees.size());
    for (const auto& [code, indexes] : by_kind) {
      const ExamKind kind = KindOf(code);
      if (kind > ExamKind::kFault) return Refusal("there is no such exam");
      std::vector<Trial> trials;
      for (const size_t i : indexes) {
        trials.push_back(
            {.genome = format_.GenomeIn(examinees[i].genome),
             .seed = examinees[i].run,
             .number = kind == ExamKind::kFault ? NumberOf(GenerationOf(code), 0) : 0});
      }
      DEME_ASSIGN_OR_RETURN(const auto verdicts,
                            HoldExam(kind, settings_, *physics_, std::move(trials), watch));
      for (size_t i = 0; i < indexes.size(); ++i)
        answers[indexes[i]] = verdicts[i].SerializeAsString();
    }
    return answers;
  }

  absl::Status CheckVerdict(uint64_t /*kind*/, std::string_view bytes) const override {
    v1::ExamVerdict verdict;
    const bool is_sound =
        verdict.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) &&
        std::isfinite(verdict.merit()) && std::isfinite(verdict.episode_score()) &&
        !verdict.findings().has_creature() && verdict.findings().lineage().empty();
    return is_sound ? CheckFindings(verdict.findings(), settings_)
                    : Refusal("a verdict is damaged");
  }

  void SetRecord(const v1::Record& record) override { records_.SetRecord(record); }

  void AddRow(int run, const population::GenerationSummary& summary,
              v1::Stretch& stretch) const override {
    records_.AddRow(run, summary, stretch);
  }

  absl::Status FinishRecord(std::span<const population::Run> runs, v1::Stretch& stretch,
                            Watch& watch) override {
    return records_.Finish(runs, stretch, watch);
  }

 private:
  absl::Status EvaluateBatch(std::span<const Candidate> candidates,
                             std::span<Evaluation> evaluations, Watch& watch) {
    std::vector<Trial> trials;
    trials.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
      trials.push_back({.genome = format_.GenomeIn(candidate.genome),
                        .seed = candidate.birth.run,
                        .stage = Stage::kSearch});
    }
    std::vector<ppo::Moments> earlier_scores(candidates.size());
    if (trainer_)
      DEME_RETURN_IF_ERROR(Teach(candidates, trials, evaluations, earlier_scores, watch));
    for (size_t i = 0; i < trials.size(); ++i)
      trials[i].number = NumberOf(candidates[i].birth.generation, 0);
    DEME_ASSIGN_OR_RETURN(const std::vector<Score> scores,
                          TryRepeatedly(*physics_, std::move(trials), settings_.trials(), watch));
    for (size_t i = 0; i < scores.size(); ++i) {
      const TrialResult& result = scores[i].result;
      Evaluation& evaluation = evaluations[i];
      earlier_scores[i].Add(result.fitness);
      // Records hold 32 bits of a fitness, and selection goes by what they show.
      evaluation.fitness = static_cast<float>(
          earlier_scores[i].count > 1 ? earlier_scores[i].Assured() : result.fitness);
      evaluation.invalid = static_cast<uint8_t>(result.invalid);
      evaluation.extra_trials += settings_.trials() - 1;
      evaluation.steps += result.steps;
      // The rules' measures go before the figures that a training has left there.
      evaluation.measures.insert(evaluation.measures.begin(), settings_.rules().measures_size(),
                                 search::kNoFitness);
      if (settings_.checks()) evaluation.peak = {scores[i].best_episode, scores[i].best_trial};
      if (result.valid() && result.episode)
        std::ranges::copy(result.episode->measures, evaluation.measures.begin());
      if (result.valid() && plan_.search.niches > 1) {
        evaluation.niche = NicheOf(axes_, settings_.map_elites().bins(),
                                   format_.BodyIn(candidates[i].genome), result);
      }
    }
    return absl::OkStatus();
  }

  uint64_t NumberOf(uint32_t generation, uint32_t trial) const {
    const TrialSetup& setup = physics_->setup();
    return setup.trials_vary() || DrawsLots(settings_, setup) ? TrialNumber(generation, trial) : 0;
  }

  bool Trains(const Candidate& candidate, const voxel::Genome& genome) const {
    if (settings_.algorithm() == v1::Evolution::EVOGYM_GA)
      return ppo::Policy::In(physics_->setup().layout().policy(), genome.weights).is_blank();
    return candidate.novel || TrainsEachCandidate(settings_);
  }

  // Trains the brains of the new bodies, in other trials than those that will judge them.
  absl::Status Teach(std::span<const Candidate> candidates, std::span<Trial> trials,
                     std::span<Evaluation> evaluations, std::span<ppo::Moments> scores,
                     Watch& watch) {
    std::vector<Learner> learners;
    std::vector<size_t> places;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (!Trains(candidates[i], trials[i].genome)) continue;
      if (!settings_.learning().inherit() && !ImpliesPpo(settings_))
        trials[i].genome.weights = breeder_.RandomWeights(candidates[i].birth);
      trials[i].number = NumberOf(candidates[i].birth.generation, settings_.trials());
      learners.push_back({std::move(trials[i]), candidates[i].birth.Stream(kLearningStream),
                          candidates[i].headway});
      places.push_back(i);
    }
    DEME_RETURN_IF_ERROR(trainer_->Train(learners, *physics_, watch));
    auto learner = learners.begin();
    for (const size_t i : places) {
      evaluations[i] = {.extra_trials = learner->trials,
                        .changed_genome = GenomeBytes(learner->trial.genome),
                        .steps = learner->steps,
                        .measures = learner->figures};
      scores[i] = learner->scores;
      trials[i] = std::move(learner++->trial);
    }
    return absl::OkStatus();
  }

  v1::Evolution settings_;
  std::unique_ptr<Physics> physics_;
  std::unique_ptr<Trainer> trainer_;
  GenomeFormat format_;
  population::Plan plan_;
  std::array<ArchiveAxis, 2> axes_;
  Breeder breeder_;
  RecordWriter records_;
};

}  // namespace

std::unique_ptr<population::Problem> MakeProblem(const v1::Evolution& settings,
                                                 const TrialSetup& setup) {
  return std::make_unique<CreatureProblem>(settings, setup);
}

}  // namespace deme::evolution
