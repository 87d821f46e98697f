#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/math/course_hash.h"
#include "tests/models/voxel/samples.h"

// Fixed batches that between them use every setting, and their hashes under physics version 1. The
// check of other processors compiles this file too, so it needs nothing but the simulation.

namespace deme::voxel {

struct GoldenBatch {
  std::string name;
  std::string hash;
  TrialSettings settings;
  int count = 20;

  std::vector<Genome> genomes() const { return RandomGenomes(settings, count, 1); }
};

inline std::vector<GoldenBatch> GoldenBatches() {
  using enum Terrain::Kind;
  return {
      {"default", "d1655a241962d4b5b17a98d77b821dc4", {}, 67},
      {"smallest",
       "adadba4f6a50ebbfccbb8b801e42e224",
       {.width = 2, .height = 2, .hidden_units = 1, .settle_time = 0}},
      {"largest",
       "33e3fda7c83c16aad8e3ea4c53e5bef8",
       {.width = 10, .height = 10, .hidden_units = 13, .trial_time = 1}},
      {"jump",
       "b67a94692152a99dd7744d636a19aee5",
       {.width = 3,
        .height = 7,
        .ground_senses = 1,
        .trial_time = 2,
        .objective = Objective::kJump}},
      {"efficiency",
       "a00e2b95f4277f3e9a4f5862c7ef4260",
       {.width = 6,
        .height = 3,
        .settle_time = 0.1,
        .trial_time = 2,
        .objective = Objective::kEfficiency,
        .physics = {12, 1.1, 1.5, 4000, 500, 1700, 6, 0.8, 1.4, 400, 25, 1.5, 0.02}}},
      {"slopes",
       "754506ce80983a6991d816504ad1b7ca",
       {.ground_senses = 3,
        .trial_time = 2,
        .terrains = {{.kind = kSlope, .run_up = 0, .gradient = -0.7},
                     {},
                     {.kind = kSlope, .run_up = 0},
                     {.kind = kBumps, .run_up = 0, .spacing = 0.5}}}},
      {"obstacles",
       "cc559d2d147f824e2c4566cd47afc3ca",
       {.width = 4,
        .height = 3,
        .trial_time = 3,
        .terrains = {{.kind = kStairsDown, .run_up = 0, .height = 1, .spacing = 1},
                     {.kind = kStairsUp, .run_up = 0, .height = 0.2, .spacing = 1},
                     {.kind = kHurdles, .run_up = 0, .height = 0.3, .width = 0.5, .spacing = 1}},
        .terrain_score = TerrainScore::kWorst}},
      {"gaps",
       "e832e6ab8a1a7086f7fc40d788db1b30",
       {.width = 3,
        .height = 3,
        .ground_senses = 2,
        .terrains = {{.kind = kGaps, .run_up = 0, .width = 4}}},
       40},
      {"cavern",
       "49e5c2a990112ed1ec8789916db3ffe6",
       {.width = 4, .height = 4, .ground_senses = 4, .terrains = {Cavern()}},
       40},
  };
}

inline std::string HashOf(const std::vector<Outcome>& outcomes) {
  CourseHash hash;
  for (const Outcome& outcome : outcomes) {
    hash.Add(std::array{outcome.fitness, static_cast<float>(outcome.invalid), outcome.invalid_time,
                        outcome.mean_contact, outcome.mean_height});
  }
  return Hex(hash.bytes());
}

}  // namespace deme::voxel
