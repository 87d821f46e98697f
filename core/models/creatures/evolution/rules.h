#pragma once

#include <cstdint>
#include <optional>

#include "core/base/status.h"
#include "core/models/creatures/voxel/settings.h"
#include "core/search/search.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// One condition's settings, in the form that its runs use.
struct Rules {
  // Requires settings that pass `CheckSettings`.
  explicit Rules(const v1::Evolution& evolution);

  // Whether islands exchange creatures once `generation` has been tried.
  bool MigratesAfter(int64_t generation) const;
  // The trials on one island in one generation.
  uint32_t Trials(int64_t generation) const {
    return generation == 0 ? first_trials : later_trials;
  }
  // The same over generations [0, end_generation), on all islands.
  uint64_t TotalTrials(int64_t end_generation) const;

  size_t GenomeBytes() const;
  // An estimate of the most that one run's state takes, with a round's work in progress.
  int64_t StateBytes() const;

  search::Settings search;
  voxel::TrialSettings trial;
  v1::Evolution::Mutation mutation;
  v1::Evolution::MapElites map;
  bool evolve_body;
  std::optional<voxel::Genome> start_from;
  std::optional<voxel::Body> body;
  uint32_t islands;
  uint32_t migration_interval;
  uint32_t migrants;
  // Decides only what a record holds, and never the course of a run.
  int64_t last_generation;

  // These follow from the algorithm.
  uint32_t first_trials;
  uint32_t later_trials;
  uint32_t capacity;
};

// The rules that span keys. The message starts with the dotted key at fault.
absl::Status CheckSettings(const v1::Evolution& settings);

}  // namespace deme::evolution
