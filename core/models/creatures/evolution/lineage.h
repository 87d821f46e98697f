#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/models/creatures/voxel/body.h"

namespace deme::evolution {

inline constexpr int kMaxLineage = 48;

// A founder, or a creature whose body differs from its parent's.
struct Ancestor {
  uint32_t generation = 0;
  // NaN after an invalid trial.
  float fitness = 0;
  voxel::Body body;
};

// The history of a body: an immutable list, which relatives share as far as they can.
class Lineage {
 public:
  // This one with `newest` at its end. A full one is first thinned by half, to its founder and the
  // changes that gained the most.
  Lineage With(const Ancestor& newest) const;

  int size() const;
  // These two require a size above 0.
  const Ancestor& newest() const;
  const Lineage& earlier() const;

  std::vector<const Ancestor*> OldestFirst() const;

 private:
  struct Link;

  Lineage Thinned() const;

  std::shared_ptr<const Link> link_;
};

}  // namespace deme::evolution
