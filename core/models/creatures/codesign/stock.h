#pragma once

#include <cstddef>
#include <vector>

#include "core/models/creatures/codesign/turn.h"
#include "core/search/search.h"

namespace deme::codesign {

// A member, with what its genome says of it. Its fitness is what its whole episodes make sure of.
struct Keeper {
  search::Member member;
  gym::Grid body;
  bool has_network = false;
  Slip slip;
};

// The creatures that a search keeps, on shelves that have the best first. One may be on several.
class Stock {
 public:
  using Shelf = std::vector<const Keeper*>;

  static constexpr size_t kShelfSize = 10;
  static constexpr size_t kYoungShelfSize = 4;
  static constexpr size_t kTrainedShelfSize = 6;
  static constexpr size_t kGamblesShelfSize = 3;
  static constexpr size_t kPromisingShelfSize = 2;
  static constexpr size_t kCapacity = (kAims.size() + 1) * kShelfSize + kYoungShelfSize +
                                      kPromisingShelfSize + kTrainedShelfSize + kGamblesShelfSize;

  Stock(std::vector<Keeper> candidates, std::span<const Aim> aims);
  Stock(const Stock&) = delete;
  Stock& operator=(const Stock&) = delete;

  // These have no networks, and no two bodies on a shelf are alike.
  const Shelf& by(Aim aim) const { return by_aim_[static_cast<size_t>(aim)]; }
  const Shelf& by_score() const { return by_score_; }
  // By the score with less doubt. Such a one may pass its better known relative.
  const Shelf& promising() const { return promising_; }
  // The latest cohort by its own aim. It cannot yet match its elders.
  const Shelf& young() const { return young_; }
  int64_t latest_cohort() const { return latest_cohort_; }

  const Shelf& trained() const { return trained_; }
  const Shelf& gambles() const { return gambles_; }

  // What the third best routine scores.
  double bar() const;
  bool is_led_by_network() const;
  // Those to start trainings from: the best of each shelf by turns, and no two that are alike.
  Shelf Seeds() const;

  // Those on any shelf, in the candidates' order.
  std::vector<search::Member> Members() const;

 private:
  std::vector<Keeper> candidates_;
  int64_t latest_cohort_ = 0;
  std::array<Shelf, kAims.size()> by_aim_;
  Shelf young_;
  Shelf by_score_;
  Shelf promising_;
  Shelf trained_;
  Shelf gambles_;
};

// One of a shelf that is not empty. Its chance is in proportion to 1 over its rank.
const Keeper& Draw(const Stock::Shelf& shelf, Random& random);

}  // namespace deme::codesign
