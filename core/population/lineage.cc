#include "core/population/lineage.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/search/search.h"

namespace deme::population {

struct Lineage::Link {
  Lineage earlier;
  int size = 0;
  Ancestor ancestor;
};

Lineage Lineage::With(Ancestor newest, double invalid_merit) const {
  if (size() == kMaxLineage) return Thinned(invalid_merit).With(std::move(newest), invalid_merit);
  Lineage longer;
  longer.link_ = std::make_shared<Link>(Link{*this, size() + 1, std::move(newest)});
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

Lineage Lineage::Thinned(double invalid_merit) const {
  const std::vector<const Ancestor*> ancestors = OldestFirst();
  // How far each fell short of the best before it, and its place. The founder gains without limit.
  std::vector<std::pair<float, size_t>> shortfalls;
  double record = -std::numeric_limits<double>::infinity();
  for (size_t place = 0; place < ancestors.size(); ++place) {
    const double merit = std::max(search::Merit(ancestors[place]->fitness, invalid_merit),
                                  std::numeric_limits<double>::lowest());
    shortfalls.emplace_back(static_cast<float>(record - merit), place);
    record = std::max(record, merit);
  }
  std::ranges::sort(shortfalls);
  shortfalls.resize(kMaxLineage / 2);
  std::ranges::sort(shortfalls, {}, &std::pair<float, size_t>::second);

  Lineage thinned;
  for (const auto& [shortfall, place] : shortfalls)
    thinned = thinned.With(*ancestors[place], invalid_merit);
  return thinned;
}

}  // namespace deme::population
