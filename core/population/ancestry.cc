#include "core/population/ancestry.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/refusal.h"

namespace deme::population {
namespace {

// An ancestor this many generations back is made and sent. In a GA, one in fifteen has descendants
// for so long, and a worker breeds about one and a half ancestors for each of its trials.
constexpr int64_t kGenerationsBredAgain = 8;
// Bounds the depth of what a worker takes.
constexpr int64_t kMostGenerationsBack = 64;
constexpr int kNumbersPerDescent = 3;

// The parents of a piece, and those of their ancestors that it needs.
class FamilyTree {
 public:
  FamilyTree(int64_t generation, uint32_t island, size_t parents)
      : generation_(generation), island_(island) {
    places_.reserve(3 * parents);
  }

  // Sent ones count down from -1, and the others up from 0.
  int32_t PlaceOf(Individual& one) {
    if (const auto known = places_.find(&one); known != places_.end()) return known->second;
    if (one.has_genome() || one.parent() == nullptr || one.mate() != nullptr ||
        one.birth().island != island_ ||
        generation_ - one.birth().generation >= kGenerationsBredAgain) {
      one.lineage();
      sent_.push_back(&one);
      return places_[&one] = -static_cast<int32_t>(sent_.size());
    }
    const int32_t parent = PlaceOf(*one.parent());
    bred_.push_back({parent, one.birth().generation, one.birth().index});
    return places_[&one] = static_cast<int32_t>(bred_.size()) - 1;
  }

  // These two are for the time after the last `PlaceOf`.
  uint32_t NumberAt(int32_t place) const { return place < 0 ? -1 - place : sent_.size() + place; }

  void Write(size_t usual_size, v1::PopulationPiece::Trials& trials) const {
    const auto is_usual = [&](Individual* one) { return one->genome().size() == usual_size; };
    const bool all_usual = std::ranges::all_of(sent_, is_usual);
    trials.mutable_parents()->reserve(sent_.size() * usual_size);
    for (Individual* one : sent_) {
      trials.mutable_parents()->append(one->genome());
      if (!all_usual) trials.add_parent_sizes(one->genome().size());
    }
    trials.mutable_descents()->Reserve(kNumbersPerDescent * static_cast<int>(bred_.size()));
    for (const Descent& descent : bred_) {
      trials.add_descents(NumberAt(descent.parent));
      trials.add_descents(generation_ - descent.generation);
      trials.add_descents(descent.index);
    }
  }

 private:
  struct Descent {
    int32_t parent;
    uint32_t generation;
    uint32_t index;
  };

  int64_t generation_;
  uint32_t island_;
  absl::flat_hash_map<Individual*, int32_t> places_;
  std::vector<Individual*> sent_;
  std::vector<Descent> bred_;
};

absl::Status Unfit() { return Refusal("the piece's parents do not fit the settings"); }

}  // namespace

void WriteParents(std::span<Individual* const> parents, int64_t generation, const Problem& problem,
                  v1::PopulationPiece::Trials& trials) {
  FamilyTree tree(generation, trials.island(), parents.size());
  std::vector<int32_t> places;
  places.reserve(parents.size());
  for (Individual* parent : parents) places.push_back(tree.PlaceOf(*parent));
  for (const int32_t place : places) trials.add_parent_numbers(tree.NumberAt(place));
  tree.Write(problem.plan().genome_bytes, trials);
}

absl::StatusOr<Brood> ReadParents(const v1::PopulationPiece::Trials& trials, const Birth& first,
                                  const Problem& problem) {
  Brood known;
  for (std::string_view rest = trials.parents(); !rest.empty();) {
    const auto sent = static_cast<int>(known.size());
    const size_t size =
        sent < trials.parent_sizes_size() ? trials.parent_sizes(sent) : problem.plan().genome_bytes;
    if (size == 0 || size > rest.size()) return Unfit();
    DEME_RETURN_IF_ERROR(problem.CheckGenome(rest.substr(0, size)));
    known.push_back(std::make_shared<Individual>(std::string(rest.substr(0, size)), Lineage()));
    rest.remove_prefix(size);
  }

  for (int i = 0; i + kNumbersPerDescent <= trials.descents_size(); i += kNumbersPerDescent) {
    const uint32_t source = trials.descents(i);
    const int64_t generation = int64_t{first.generation} - trials.descents(i + 1);
    if (source >= known.size() || generation <= known[source]->birth().generation ||
        trials.descents(i + 1) > kMostGenerationsBack) {
      return Unfit();
    }
    const Birth birth = {first.run, static_cast<uint32_t>(generation), first.island,
                         trials.descents(i + 2)};
    known.push_back(std::make_shared<Individual>(problem, known[source], nullptr, birth));
  }

  if (trials.parent_numbers_size() != trials.children_size()) return Unfit();
  Brood parents;
  for (const uint32_t number : trials.parent_numbers()) {
    if (number >= known.size()) return Unfit();
    parents.push_back(known[number]);
  }
  return parents;
}

}  // namespace deme::population
