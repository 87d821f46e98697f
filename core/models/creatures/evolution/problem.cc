#include "core/models/creatures/evolution/problem.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/breeder.h"
#include "core/models/creatures/evolution/genome_bytes.h"
#include "core/models/creatures/evolution/niche.h"
#include "core/models/creatures/evolution/record.h"
#include "core/population/schedule.h"

namespace deme::evolution {
namespace {

using population::Birth;
using population::Evaluation;

constexpr int64_t kMegabyte = 1'000'000;
constexpr int64_t kMaxStateBytes = 256 * kMegabyte;
// Genomes are unpacked this many at a time, so that a large population is not held twice.
constexpr size_t kBatch = 1024;

static_assert(static_cast<int>(search::Algorithm::kMapElites) == v1::Evolution::Algorithm_MAX);

population::Plan PlanOf(const v1::Evolution& settings, const Physics::Traits& physics) {
  const uint32_t bins = settings.map_elites().bins();
  const size_t cells = size_t{settings.width()} * settings.height();
  return {.search = {.algorithm = static_cast<search::Algorithm>(settings.algorithm()),
                     .population = settings.population(),
                     .invalid_merit = physics.invalid_merit,
                     .elites = settings.elites(),
                     .tournament = settings.tournament(),
                     .newcomers = settings.afpo().newcomers(),
                     .protect_innovation = settings.afpo().protect_innovation(),
                     .niches = settings.algorithm() == v1::Evolution::MAP_ELITES ? bins * bins : 1,
                     .tournament_growth = settings.map_elites().tournament_growth()},
          .islands = settings.islands(),
          .migration_interval = settings.migration().interval(),
          .migrants = settings.migration().migrants(),
          .last_generation = settings.generations(),
          .genome_bytes = cells + physics.weights * sizeof(float),
          .structure_bytes = cells,
          .lanes = physics.lanes,
          .engine = physics.engine};
}

class CreatureProblem final : public population::Problem {
 public:
  CreatureProblem(const v1::Evolution& settings, std::unique_ptr<Physics> physics)
      : physics_(std::move(physics)),
        plan_(PlanOf(settings, physics_->traits())),
        breeder_(settings, *physics_),
        records_(settings, *physics_),
        map_(settings.map_elites()),
        width_(static_cast<int>(settings.width())),
        height_(static_cast<int>(settings.height())) {}

  const population::Plan& plan() const override { return plan_; }

  std::string Founder(const Birth& birth) const override {
    return GenomeBytes(breeder_.Founder(birth));
  }

  std::string Child(std::string_view parent, const Birth& birth) const override {
    return GenomeBytes(breeder_.Child(GenomeIn(parent, width_, height_), birth));
  }

  absl::Status CheckGenome(std::string_view bytes) const override {
    if (bytes.size() != plan_.genome_bytes) return Refusal("a genome has the wrong size");
    const voxel::Genome genome = GenomeIn(bytes, width_, height_);
    if (!std::ranges::all_of(genome.weights, [](float weight) { return std::isfinite(weight); })) {
      return Refusal("a weight is not a finite number");
    }
    return physics_->CheckBody(genome.body);
  }

  absl::Status CheckStructure(std::string_view bytes) const override {
    if (bytes.size() != plan_.structure_bytes) return Refusal("a body has the wrong size");
    return physics_->CheckBody(BodyIn(bytes, width_, height_));
  }

  absl::StatusOr<std::vector<Evaluation>> Evaluate(
      std::span<const population::Candidate> candidates, Watch& watch) override {
    std::vector<Evaluation> evaluations;
    evaluations.reserve(candidates.size());
    std::vector<Trial> trials;
    for (const population::Candidate& candidate : candidates) {
      trials.push_back({GenomeIn(candidate.genome, width_, height_), candidate.birth.run});
      if (trials.size() < kBatch && &candidate != &candidates.back()) continue;
      DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results, physics_->Try(trials, watch));
      for (size_t i = 0; i < trials.size(); ++i) {
        evaluations.push_back(EvaluationOf(trials[i].genome.body, results[i]));
      }
      trials.clear();
    }
    return evaluations;
  }

  void AddRow(int run, const population::GenerationSummary& summary,
              v1::Stretch& stretch) const override {
    RecordWriter::AddRow(run, summary, stretch);
  }

  absl::Status FinishRecord(std::span<const population::Run> runs, v1::Stretch& stretch,
                            Watch& watch) override {
    return records_.Finish(runs, stretch, watch);
  }

 private:
  Evaluation EvaluationOf(const voxel::Body& body, const TrialResult& result) const {
    const bool has_niche = result.valid() && plan_.search.niches > 1;
    // Records hold 32 bits of a fitness, and selection goes by what they show.
    return {.fitness = static_cast<float>(result.fitness),
            .invalid = static_cast<uint8_t>(result.invalid),
            .niche = has_niche ? NicheOf(map_, body, result) : 0};
  }

  std::unique_ptr<Physics> physics_;
  population::Plan plan_;
  Breeder breeder_;
  RecordWriter records_;
  v1::Evolution::MapElites map_;
  int width_;
  int height_;
};

absl::Status CheckStart(const v1::Evolution& settings, const Physics& physics) {
  if (settings.has_start_from() && settings.has_body()) {
    return Refusal("evolution.body: the creature of evolution.start_from has a body of its own; ",
                   "give only one of the two");
  }
  if (settings.has_start_from()) {
    return WithContext(CheckCreature(settings.start_from(), settings, physics),
                       "evolution.start_from");
  }
  if (!settings.has_body()) return absl::OkStatus();
  return WithContext(CheckBody(settings.body(), settings, physics), "evolution.body");
}

absl::Status CheckRoom(const v1::Evolution& settings, const char* key, uint32_t places) {
  if (places < settings.population()) return absl::OkStatus();
  return Refusal("evolution.population: ", settings.population(), " must be more than evolution.",
                 key, ", which is ", places, "; raise the one or lower the other");
}

absl::Status CheckPopulation(const v1::Evolution& settings) {
  if (settings.algorithm() == v1::Evolution::GA) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "elites", settings.elites()));
  } else if (settings.algorithm() == v1::Evolution::AFPO) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "afpo.newcomers", settings.afpo().newcomers()));
  }
  if (settings.islands() == 1) return absl::OkStatus();
  return CheckRoom(settings, "migration.migrants", settings.migration().migrants());
}

}  // namespace

std::unique_ptr<population::Problem> MakeProblem(const v1::Evolution& settings,
                                                 std::unique_ptr<Physics> physics) {
  return std::make_unique<CreatureProblem>(settings, std::move(physics));
}

absl::Status CheckSettings(const v1::Evolution& settings) {
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Physics> physics, Physics::For(settings));
  DEME_RETURN_IF_ERROR(physics->CheckSettings(settings));
  DEME_RETURN_IF_ERROR(CheckStart(settings, *physics));
  DEME_RETURN_IF_ERROR(CheckPopulation(settings));
  const int64_t bytes =
      population::Schedule(*MakeProblem(settings, std::move(physics))).StateBytes();
  if (bytes <= kMaxStateBytes) return absl::OkStatus();
  return Refusal(settings.islands() > 1 ? "evolution.islands" : "evolution.population",
                 ": a run would hold about ", bytes / kMegabyte,
                 " MB of creatures, and the limit is ", kMaxStateBytes / kMegabyte,
                 " MB; use fewer creatures or smaller brains");
}

}  // namespace deme::evolution
