#include "core/models/ecosystem/simulation/open_food.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/models/ecosystem/simulation/walk.h"

namespace deme::ecosystem {
namespace {

// These two affect speed alone.
constexpr int32_t kLongestList = 192;
constexpr float kItemsPerCell = 2;

}  // namespace

void OpenFood::Reset(std::span<const Point> food) {
  count_ = static_cast<int32_t>(food.size());
  slots_.resize(count_);
  entries_.resize(count_);
  for (int32_t item = 0; item < count_; ++item) entries_[item] = {food[item], item};
  for (auto* column : {&grid_.x, &grid_.y, &grid_.item}) column->resize(count_ + FoodGrid::kLanes);
  Arrange();
}

void OpenFood::Close(int32_t item) {
  grid_.x[slots_[item]] = FoodGrid::kGone;
  --count_;
  if (grid_.is_list()) {
    if (count_ * 4 + 12 < grid_.slots * 3) CompactList();
  } else if (count_ * 2 < grid_.slots) {
    Rebuild();
  }
}

void OpenFood::Rebuild() {
  entries_.clear();
  for (int32_t slot = 0; slot < grid_.slots; ++slot) {
    if (grid_.x[slot] == FoodGrid::kGone) continue;
    entries_.push_back({{grid_.x[slot], grid_.y[slot]}, static_cast<int32_t>(grid_.item[slot])});
  }
  if (count_ <= kLongestList) {
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.item < b.item; });
  }
  Arrange();
}

void OpenFood::Arrange() {
  std::vector<int32_t>& starts = grid_.cell_starts;
  if (count_ <= kLongestList) {
    grid_.columns = grid_.rows = 1;
    starts.assign(2, 0);
    for (int32_t slot = 0; slot < count_; ++slot) Put(slot, entries_[slot]);
  } else {
    ChooseCells();
    starts.assign(static_cast<size_t>(grid_.columns) * grid_.rows + 1, 0);
    for (const Entry& entry : entries_) ++starts[grid_.CellAt(entry.position)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Entry& entry : entries_) Put(--starts[grid_.CellAt(entry.position)], entry);
  }
  EndAt(count_);
}

void OpenFood::ChooseCells() {
  Point low = entries_.front().position;
  Point high = low;
  for (const Entry& entry : entries_) {
    low = {std::min(low.x, entry.position.x), std::min(low.y, entry.position.y)};
    high = {std::max(high.x, entry.position.x), std::max(high.y, entry.position.y)};
  }
  const float width = high.x - low.x + 1;
  const float height = high.y - low.y + 1;
  // Food lies on whole numbers, so cells smaller than 1 would gain nothing.
  const float cells = static_cast<float>(count_) / kItemsPerCell;
  grid_.cells_per_unit = std::min(std::sqrt(cells / (width * height)), 1.0F);
  grid_.origin = low;
  // At least two cells, since the order within a cell is not that of a list.
  grid_.columns = std::max(static_cast<int>(width * grid_.cells_per_unit) + 1, 2);
  grid_.rows = static_cast<int>(height * grid_.cells_per_unit) + 1;
}

void OpenFood::CompactList() {
  int32_t kept = 0;
  for (int32_t slot = 0; slot < grid_.slots; ++slot) {
    const Entry entry = {{grid_.x[slot], grid_.y[slot]}, static_cast<int32_t>(grid_.item[slot])};
    Put(kept, entry);
    kept += entry.position.x < FoodGrid::kGone ? 1 : 0;
  }
  EndAt(kept);
}

void OpenFood::Put(int32_t slot, const Entry& entry) {
  grid_.x[slot] = entry.position.x;
  grid_.y[slot] = entry.position.y;
  grid_.item[slot] = static_cast<float>(entry.item);
  slots_[entry.item] = slot;
}

void OpenFood::EndAt(int32_t slots) {
  grid_.slots = slots;
  grid_.cell_starts.back() = slots;
  std::fill_n(&grid_.x[slots], FoodGrid::kLanes, FoodGrid::kGone);
}

void Company::Reset(size_t items) {
  seated_.assign(items, 0);
  vacant_ = items;
  sitting_ = {};
  present_ = 0;
}

void Company::Seat(int32_t item, uint32_t species) {
  seated_[item] = uint64_t{1} << species;
  --vacant_;
  ++sitting_[species];
  present_ |= seated_[item];
}

void Company::Close(int32_t item) {
  if (--sitting_[std::countr_zero(seated_[item])] == 0) present_ &= ~seated_[item];
}

int32_t Company::NearestWithout(uint64_t avoided, const FoodGrid& grid, Point at,
                                int64_t& work) const {
  if (vacant_ == 0 && (present_ & ~avoided) == 0) return kNone;
  std::pair<float, int32_t> best = {FoodGrid::kGone, kNone};
  RingSearch search(grid, CellsOf(grid, {at, at}));
  do {
    const CellBox& box = search.box();
    for (int row = box.bottom; row <= box.top; ++row) {
      const int32_t end = grid.SlotAt(row, box.right + 1);
      int32_t slot = grid.SlotAt(row, box.left);
      for (work += end - slot + 1; slot < end; ++slot) {
        const std::pair candidate = {SquaredDistance(at, {grid.x[slot], grid.y[slot]}),
                                     static_cast<int32_t>(grid.item[slot])};
        if (candidate < best && (seated_[candidate.second] & avoided) == 0) best = candidate;
      }
    }
  } while (search.Widen(Around(at, best.first)));
  return best.second;
}

}  // namespace deme::ecosystem
