#pragma once

#include <string_view>
#include <vector>

#include "core/math/float_mode.h"
#include "core/math/random.h"
#include "core/models/creatures/voxel/evaluator.h"
#include "core/models/creatures/voxel/reference.h"

// Bodies, worlds and creatures for tests and benchmarks.

namespace deme::voxel {

inline bool IsValid(const Body& body) { return BrokenRule(body).empty(); }

// Rows of material codes, top row first.
inline Body DrawnBody(const std::vector<std::string_view>& rows) {
  Body body = {static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
  int cell = 0;
  for (const std::string_view row : rows) {
    for (const char code : row) body.cells[cell++] = static_cast<Material>(code - '0');
  }
  return body;
}

// Rows with '#' for solid cells, top row first.
inline Terrain DrawnWorld(const std::vector<std::string_view>& rows) {
  CellWorld world = {static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
  for (int y = 0; y < world.height; ++y) {
    for (const char cell : rows[world.height - 1 - y]) world.solid.push_back(cell == '#');
  }
  return {.world = world};
}

// Thin ground with a wall, a ledge, a roof, steps that touch only at corners, and a gap.
inline Terrain Cavern() {
  return DrawnWorld({
      "#........########.............",
      "#.............................",
      "#.............................",
      "#............................#",
      "#...........................#.",
      "#.......#..................#..",
      "###########...............#...",
      "..........####..##########....",
  });
}

inline std::vector<Genome> RandomGenomes(const TrialSettings& settings, int count, uint64_t seed) {
  Random random({seed, 0}, 0);
  std::vector<Genome> genomes(count);
  for (Genome& genome : genomes) {
    genome.body = {settings.width, settings.height};
    while (!IsValid(genome.body)) {
      for (int cell = 0; cell < genome.body.size(); ++cell) {
        genome.body.cells[cell] = static_cast<Material>(random.Below(kMaterials));
      }
    }
    genome.weights.resize(settings.brain().weights());
    for (float& weight : genome.weights) weight = static_cast<float>(0.7 * random.Normal());
  }
  return genomes;
}

// A creature that gives each cell one command throughout: '+' to extend, '-' to contract, and any
// other character for the middle length.
inline Genome Posing(const Body& body, std::string_view pose) {
  const BrainShape brain = {.outputs = body.size()};
  Genome genome = {body, std::vector<float>(brain.weights())};
  for (int cell = 0; cell < std::ssize(pose); ++cell) {
    const int bias = brain.hidden_weights() + cell * (brain.hidden_units + 1) + brain.hidden_units;
    genome.weights[bias] = pose[cell] == '+' ? 10.0F : pose[cell] == '-' ? -10.0F : 0;
  }
  return genome;
}

inline std::vector<const Genome*> PointersTo(std::span<const Genome> genomes) {
  std::vector<const Genome*> pointers;
  for (const Genome& genome : genomes) pointers.push_back(&genome);
  return pointers;
}

inline std::vector<Outcome> EvaluateAll(Evaluator& evaluator, std::span<const Genome> genomes) {
  std::vector<Outcome> outcomes(genomes.size());
  Watch never;
  if (!evaluator.Evaluate(PointersTo(genomes), outcomes, never)) outcomes.clear();
  return outcomes;
}

inline Outcome EvaluateOne(Evaluator& evaluator, const Genome& genome) {
  return EvaluateAll(evaluator, std::span(&genome, 1)).at(0);
}

inline Outcome EvaluateUnder(const TrialSettings& settings, const Genome& genome) {
  Evaluator evaluator(settings);
  return EvaluateOne(evaluator, genome);
}

// What `Evaluator` must give.
inline std::vector<Outcome> EvaluateByReference(const TrialSettings& settings,
                                                std::span<const Genome> genomes,
                                                std::span<const TrialSeed> seeds = {}) {
  const StandardFloatMode float_mode;
  const StepConstants rules(settings);
  const std::vector<std::optional<Ground>> grounds = GroundsOf(settings);
  Watch never;
  std::vector<Outcome> outcomes;
  for (const Genome& genome : genomes) {
    std::vector<Outcome> by_terrain;
    for (const std::optional<Ground>& ground : grounds) {
      ReferenceTrial trial(rules, ground ? &*ground : nullptr, genome,
                           seeds.empty() ? TrialSeed() : seeds[outcomes.size()]);
      while (!trial.score().over()) trial.Advance(never);
      by_terrain.push_back(trial.score().Result());
    }
    outcomes.push_back(Combine(by_terrain, settings.terrain_score));
  }
  return outcomes;
}

}  // namespace deme::voxel
