#pragma once

#include <memory>

#include "core/models/creatures/evolution/breeder.h"
#include "core/models/creatures/evolution/lineage.h"
#include "core/search/search.h"

namespace deme::evolution {

// One creature. It starts as a parent and a birth, and works out its genome and lineage only when
// they are asked for. A coordinator thus never makes the half of a population that has no children.
class Individual final : public search::Genotype {
 public:
  // A founder if `parent` is null. The breeder must outlive it.
  Individual(const Breeder& breeder, std::shared_ptr<Individual> parent, const Birth& birth)
      : breeder_(&breeder), parent_(std::move(parent)), birth_(birth) {}
  // One that was stored or sent.
  Individual(voxel::Genome genome, Lineage lineage)
      : genome_(std::move(genome)), lineage_(std::move(lineage)) {}

  static Individual& Of(const search::Member& member) {
    return static_cast<Individual&>(*member.genotype);
  }

  const voxel::Genome& genome();
  void set_fitness(float fitness) { fitness_ = fitness; }
  // Requires its fitness. It also lets go of the parent.
  const Lineage& lineage();

  // These two are for the time before `lineage()`.
  Individual* parent() const { return parent_.get(); }
  bool BodyChanged() { return parent_ && parent_->genome().body != genome().body; }

 private:
  // Null once genome and lineage are both known.
  const Breeder* breeder_ = nullptr;
  std::shared_ptr<Individual> parent_;
  Birth birth_;
  float fitness_ = search::kNoFitness;
  // It has no weights until it is known.
  voxel::Genome genome_;
  Lineage lineage_;
};

}  // namespace deme::evolution
