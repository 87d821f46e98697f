#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace deme::population {

inline constexpr int kMaxLineage = 48;

// A founder, or a child whose structure differs from its parent's.
struct Ancestor {
  uint32_t generation = 0;
  // NaN after an invalid trial.
  double fitness = 0;
  std::string structure;
};

// The history of a structure: an immutable list, which relatives share as far as they can.
class Lineage {
 public:
  // This one with `newest` at its end. A full one is first thinned by half, to its founder and the
  // changes that gained the most, where an invalid trial counts as `invalid_merit`.
  Lineage With(Ancestor newest, double invalid_merit) const;

  int size() const;
  // These two require a size above 0.
  const Ancestor& newest() const;
  const Lineage& earlier() const;

  std::vector<const Ancestor*> OldestFirst() const;

 private:
  struct Link;

  Lineage Thinned(double invalid_merit) const;

  std::shared_ptr<const Link> link_;
};

}  // namespace deme::population
