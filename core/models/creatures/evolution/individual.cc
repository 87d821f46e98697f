#include "core/models/creatures/evolution/individual.h"

namespace deme::evolution {

const voxel::Genome& Individual::genome() {
  if (genome_.weights.empty()) {
    genome_ = parent_ ? breeder_->Child(parent_->genome(), birth_) : breeder_->Founder(birth_);
  }
  return genome_;
}

const Lineage& Individual::lineage() {
  if (breeder_ == nullptr) return lineage_;
  if (parent_) lineage_ = parent_->lineage();
  if (!parent_ || BodyChanged()) {
    lineage_ = lineage_.With({birth_.generation, fitness_, genome().body});
  }
  breeder_ = nullptr;
  parent_ = nullptr;
  return lineage_;
}

}  // namespace deme::evolution
