#include "core/models/creatures/evolution/evogym_ga.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/trial/genome_bytes.h"
#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

constexpr double kFirstShareOfSurvivors = 0.6;
constexpr uint32_t kLeastSurvivors = 2;
constexpr double kChanceOfRedrawing = 0.1;
// A small grid may run out of new bodies, and then has old ones again.
constexpr int kTriesAtNewBody = 1000;

// Empty is three times as likely as each other material.
voxel::Material MostlyEmpty(Random& random) {
  return static_cast<voxel::Material>(std::max(random.Below(voxel::kMaterials + 2), 2U) - 2);
}

// Its members are the last generation, the best first.
class EvogymGa final : public search::Search {
 public:
  EvogymGa(const v1::Evolution& settings, const Physics& physics,
           std::vector<search::Member> members)
      : Search({.population = settings.population()}, std::move(members)),
        bodies_(settings.evogym_ga().bodies()),
        physics_(physics),
        format_(physics) {}

  std::vector<search::Request> Ask(int64_t generation, Random& random) override {
    std::vector<search::Request> requests = Search::Ask(generation, random);
    const uint32_t survivors = Survivors();
    const std::vector<float> blank = ppo::Policy::Blank(physics_.setup().layout().policy());
    for (search::Request& request : requests) {
      const bool survives = request.ticket < survivors;
      if (survivors > 0)
        request.parent = members_[survives ? request.ticket : random.Below(survivors)].genotype;
      request.proposal = survives ? request.parent->genome()
                                  : GenomeBytes({NewBody(request.parent.get(), random), blank});
    }
    return requests;
  }

  // The bodies that it has tried, one after another.
  std::string State() const override {
    std::string state;
    for (const std::string& body : tried_) state += body;
    return state;
  }
  bool Restore(std::string_view state) override {
    for (size_t at = 0; at < state.size(); at += format_.cells())
      tried_.emplace(state.substr(at, format_.cells()));
    return State() == state && state.size() % format_.cells() == 0;
  }

 private:
  uint32_t Survivors() const {
    if (members_.empty()) return 0;
    const double left = 1 - static_cast<double>(tried_.size()) / bodies_;
    const double share = kFirstShareOfSurvivors * std::max(left, 0.0);
    return std::clamp(static_cast<uint32_t>(std::ceil(share * settings_.population)),
                      kLeastSurvivors, settings_.population - 1);
  }

  // A founder, without a parent, has every cell drawn.
  voxel::Body NewBody(search::Genotype* parent, Random& random) {
    const voxel::Body first = parent != nullptr
                                  ? format_.BodyIn(parent->genome())
                                  : voxel::Body{physics_.setup().width, physics_.setup().height};
    for (int tries = 0;; ++tries) {
      voxel::Body body = first;
      for (int cell = 0; cell < body.size(); ++cell) {
        if (parent == nullptr || random.Chance(kChanceOfRedrawing))
          body.cells[cell] = MostlyEmpty(random);
      }
      if (physics_.CheckBody(body).ok() &&
          (tried_.emplace(CellBytes(body)).second || tries > kTriesAtNewBody)) {
        return body;
      }
    }
  }

  std::vector<uint32_t> ChooseParents(int64_t /*generation*/, Random& /*random*/) const override {
    return {};
  }

  void Select(std::vector<search::Member> offspring) override {
    members_.clear();
    for (const uint32_t index :
         search::Ranking(offspring, settings_.invalid_merit).BestFirst(offspring.size())) {
      members_.push_back(std::move(offspring[index]));
    }
  }

  double bodies_;
  const Physics& physics_;
  GenomeFormat format_;
  std::set<std::string> tried_;
};

}  // namespace

std::unique_ptr<search::Search> MakeEvogymGa(const v1::Evolution& settings, const Physics& physics,
                                             std::vector<search::Member> members) {
  return std::make_unique<EvogymGa>(settings, physics, std::move(members));
}

}  // namespace deme::evolution
