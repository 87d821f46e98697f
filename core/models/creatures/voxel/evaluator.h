#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/math/watch.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/outcome.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme::voxel {

// The instruction set that trials run with, such as "AVX2". Tests learn from it which they checked.
std::string_view InstructionSet();

// Runs trials, one creature to a SIMD lane. Keep one for many batches, since it reuses its memory.
// For one thread at a time.
class Evaluator {
 public:
  // Requires settings without a `SettingsFault`.
  explicit Evaluator(const TrialSettings& settings);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  // Gives each genome's outcome, which depends on nothing but that genome and the settings. Each
  // needs a valid body on the settings' grid and `brain().weights()` weights. False, with the
  // outcomes unfinished, once `watch.Pulse()` is false.
  // With noise, each may have a seed.
  [[nodiscard]] bool Evaluate(std::span<const Genome* const> genomes, std::span<Outcome> outcomes,
                              Watch& watch, std::span<const TrialSeed> seeds = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace deme::voxel
