#include "core/models/creatures/codesign/stock.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace deme::codesign {
namespace {

double MeritOf(const Keeper* keeper) {
  return search::Merit(keeper->member.fitness, -std::numeric_limits<double>::infinity());
}

// Whether they differ in under a quarter of their cells, or both are small. Small bodies win on a
// plateau and have few ways off it, so they must not fill a shelf.
bool AreAlike(const gym::Grid& one, const gym::Grid& other) {
  size_t differences = 0;
  for (size_t i = 0; i < one.cells.size(); ++i)
    differences += one.cells[i] != other.cells[i] ? 1 : 0;
  return differences * 4 < one.cells.size() || (IsSmall(one) && IsSmall(other));
}

void AddIfUnlike(const Keeper* keeper, Stock::Shelf& shelf) {
  const auto is_alike = [&](const Keeper* kept) { return AreAlike(kept->body, keeper->body); };
  if (std::ranges::none_of(shelf, is_alike)) shelf.push_back(keeper);
}

template <typename Merit>
Stock::Shelf BestUnlike(Stock::Shelf all, size_t room, const Merit& merit) {
  std::ranges::stable_sort(all, std::greater(), merit);
  Stock::Shelf shelf;
  for (const Keeper* keeper : all) {
    if (shelf.size() < room) AddIfUnlike(keeper, shelf);
  }
  return shelf;
}

}  // namespace

Stock::Stock(std::vector<Keeper> candidates, std::span<const Aim> aims)
    : candidates_(std::move(candidates)) {
  Shelf routines;
  for (const Keeper& keeper : candidates_) {
    Shelf& of_its_brain = keeper.has_network ? trained_ : routines;
    (keeper.slip.is_gamble() ? gambles_ : of_its_brain).push_back(&keeper);
    latest_cohort_ = std::max(latest_cohort_, keeper.slip.cohort);
  }
  const auto hope = [](Aim aim) {
    return [aim](const Keeper* keeper) {
      const Tally& tally = keeper->slip.hopes[static_cast<size_t>(aim)];
      return tally.count > 0 ? tally.Assured() : -HUGE_VAL;
    };
  };
  for (const Aim aim : aims)
    by_aim_[static_cast<size_t>(aim)] = BestUnlike(routines, kShelfSize, hope(aim));
  Shelf young = routines;
  std::erase_if(young, [&](const Keeper* keeper) { return keeper->slip.cohort < latest_cohort_; });
  young_ = BestUnlike(young, kYoungShelfSize, hope(AimOfCohort(latest_cohort_, aims)));
  by_score_ = BestUnlike(routines, kShelfSize, MeritOf);
  std::erase_if(routines, [](const Keeper* keeper) {
    return !keeper->member.valid() || keeper->slip.score.count < 2;
  });
  promising_ = BestUnlike(routines, kPromisingShelfSize,
                          [](const Keeper* keeper) { return keeper->slip.score.Assured(); });
  gambles_ = BestUnlike(gambles_, kGamblesShelfSize,
                        [](const Keeper* keeper) { return keeper->slip.luck; });
  std::ranges::stable_sort(trained_, std::greater(), MeritOf);
  trained_.resize(std::min(trained_.size(), kTrainedShelfSize));
}

std::vector<search::Member> Stock::Members() const {
  std::vector<search::Member> members;
  for (const Keeper& keeper : candidates_) {
    const auto has = [&](const Shelf& shelf) { return std::ranges::count(shelf, &keeper) > 0; };
    if (std::ranges::any_of(by_aim_, has) || has(young_) || has(by_score_) || has(promising_) ||
        has(trained_) || has(gambles_))
      members.push_back(keeper.member);
  }
  return members;
}

double Stock::bar() const {
  const double least = -ppo::kLargestSignal;
  return by_score_.size() > 2 ? std::max(MeritOf(by_score_[2]), least) : least;
}

bool Stock::is_led_by_network() const {
  return by_score_.empty() ||
         (!trained_.empty() && MeritOf(trained_.front()) > MeritOf(by_score_.front()));
}

Stock::Shelf Stock::Seeds() const {
  Shelf seeds;
  for (size_t rank = 0; rank < kShelfSize; ++rank) {
    for (const Shelf* shelf :
         {&by_score_, &by(Aim::kLevel), &by(Aim::kPeak), &by(Aim::kReach), &trained_}) {
      if (rank < shelf->size()) AddIfUnlike((*shelf)[rank], seeds);
    }
  }
  return seeds;
}

const Keeper& Draw(const Stock::Shelf& shelf, Random& random) {
  while (true) {
    const uint32_t index = random.Below(shelf.size());
    if (random.Below(index + 1) == 0) return *shelf[index];
  }
}

}  // namespace deme::codesign
