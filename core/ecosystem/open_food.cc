#include "core/ecosystem/open_food.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/ecosystem/walk.h"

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
    if (count_ * 5 < grid_.slots * 4) CompactList();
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
    const auto cell_of = [&](const Entry& entry) {
      return grid_.Row(entry.position.y) * grid_.columns + grid_.Column(entry.position.x);
    };
    starts.assign(static_cast<size_t>(grid_.columns) * grid_.rows + 1, 0);
    for (const Entry& entry : entries_) ++starts[cell_of(entry)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Entry& entry : entries_) Put(--starts[cell_of(entry)], entry);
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
  return SearchRings(grid, at, [&](const CellBox& box) {
    Candidate best;
    for (int row = box.bottom; row <= box.top; ++row) {
      const int32_t* starts = &grid.cell_starts[static_cast<size_t>(row) * grid.columns];
      work += starts[box.right + 1] - starts[box.left] + 1;
      for (int32_t slot = starts[box.left]; slot < starts[box.right + 1]; ++slot) {
        const float squared = SquaredDistance(at, {grid.x[slot], grid.y[slot]});
        const auto item = static_cast<int32_t>(grid.item[slot]);
        if (std::tie(squared, item) < std::tie(best.squared_distance, best.item) &&
            (seated_[item] & avoided) == 0) {
          best = {squared, item};
        }
      }
    }
    return best;
  });
}

}  // namespace deme::ecosystem
