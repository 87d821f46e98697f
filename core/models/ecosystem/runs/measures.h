#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/model/measure.h"
#include "core/models/ecosystem/simulation/tally.h"
#include "deme/v1/task.pb.h"

namespace deme {

// One species in one run, from day 0 to a stretch's last day.
struct SpeciesTotals : ecosystem::RunTally {
  // Over the living; NaN if there are none, or if speed is not heritable.
  double mean_speed;
  double sd_speed;

  bool was_there() const { return population > 0 || creature_days > 0 || removed > 0; }
};

// One run of an ecosystem's stretch, which must outlive this.
class EcosystemRun {
 public:
  // `run` counts from the block's first.
  EcosystemRun(const v1::Stretch& stretch, int64_t run);

  // By species.
  std::span<const uint32_t> populations() const { return populations_; }
  SpeciesTotals totals(int species) const;

 private:
  const v1::EcosystemRecord::Totals& totals_;
  std::span<const uint32_t> populations_;
  int first_index_;
};

// The species that outnumbers each other one, if there is one and it is alive.
template <typename Counts>
std::optional<int> DominantSpecies(const Counts& populations) {
  std::optional<int> dominant;
  typename Counts::value_type most = 0;
  for (int species = 0; species < std::ssize(populations); ++species) {
    if (populations[species] == most) dominant.reset();
    if (populations[species] > most) {
      dominant = species;
      most = populations[species];
    }
  }
  return dominant;
}

std::vector<Measure> EcosystemMeasures(const v1::Ecosystem& settings);

}  // namespace deme
