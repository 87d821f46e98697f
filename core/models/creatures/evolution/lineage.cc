#include "core/models/creatures/evolution/lineage.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/search/search.h"

namespace deme::evolution {

struct Lineage::Link {
  Lineage earlier;
  int size = 0;
  Ancestor ancestor;
};

Lineage Lineage::With(const Ancestor& newest) const {
  if (size() == kMaxLineage) return Thinned().With(newest);
  Lineage longer;
  longer.link_ = std::make_shared<Link>(Link{*this, size() + 1, newest});
  return longer;
}

int Lineage::size() const { return link_ ? link_->size : 0; }
const Ancestor& Lineage::newest() const { return link_->ancestor; }
const Lineage& Lineage::earlier() const { return link_->earlier; }

std::vector<const Ancestor*> Lineage::OldestFirst() const {
  std::vector<const Ancestor*> ancestors(size());
  for (const Lineage* rest = this; rest->size() > 0; rest = &rest->earlier()) {
    ancestors[rest->size() - 1] = &rest->newest();
  }
  return ancestors;
}

Lineage Lineage::Thinned() const {
  const std::vector<const Ancestor*> ancestors = OldestFirst();
  // How far each fell short of the best before it, and its place. The founder gains without limit.
  std::vector<std::pair<float, size_t>> shortfalls;
  float record = -std::numeric_limits<float>::infinity();
  for (size_t place = 0; place < ancestors.size(); ++place) {
    const float merit = search::Merit(ancestors[place]->fitness);
    shortfalls.emplace_back(record - merit, place);
    record = std::max(record, merit);
  }
  std::ranges::sort(shortfalls);
  shortfalls.resize(kMaxLineage / 2);
  std::ranges::sort(shortfalls, {}, &std::pair<float, size_t>::second);

  Lineage thinned;
  for (const auto& [shortfall, place] : shortfalls) thinned = thinned.With(*ancestors[place]);
  return thinned;
}

}  // namespace deme::evolution
