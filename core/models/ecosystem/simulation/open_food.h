#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/ecosystem/simulation/food_grid.h"
#include "core/models/ecosystem/simulation/rules.h"

namespace deme::ecosystem {

// The food that is still open, arranged for finding the nearest. As items close, the grid is made
// again with larger cells, and at last as a plain list, so a search costs about the same all day.
class OpenFood {
 public:
  // Opens all of `food`.
  void Reset(std::span<const Point> food);
  void Close(int32_t item);

  void Prefetch(int32_t item) const { __builtin_prefetch(&slots_[item]); }

  int32_t count() const { return count_; }
  const FoodGrid& grid() const { return grid_; }

 private:
  struct Entry {
    Point position;
    int32_t item = 0;
  };

  void Rebuild();
  // Makes the grid from `entries_`.
  void Arrange();
  void ChooseCells();
  void CompactList();
  void Put(int32_t slot, const Entry& entry);
  void EndAt(int32_t slots);

  FoodGrid grid_;
  std::vector<Entry> entries_;
  // By item.
  std::vector<int32_t> slots_;
  int32_t count_ = 0;
};

// Who sits at open food, for creatures that avoid some species.
class Company {
 public:
  void Reset(size_t items);
  // Open food gets its first eater.
  void Seat(int32_t item, uint32_t species);
  // Food that has an eater closes.
  void Close(int32_t item);
  bool IsSeated(int32_t item) const { return seated_[item] != 0; }

  // The nearest open food at which none of `avoided` sits, or `kNone`. Adds to `work` as
  // `FindNearest` does.
  int32_t NearestWithout(uint64_t avoided, const FoodGrid& grid, Point at, int64_t& work) const;

 private:
  // By item: the set of species seated there, which has at most one member.
  std::vector<uint64_t> seated_;
  size_t vacant_ = 0;
  // How much open food each species sits at, and the set of those that sit at any.
  std::array<int32_t, kMaxSpecies> sitting_{};
  uint64_t present_ = 0;
};

}  // namespace deme::ecosystem
