#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace deme::ecosystem {

// The earliest of many moments, one for each item. It is a tree of minima, wide and shallow so that
// bringing a moment forward, by far the commonest change, takes a few operations and no branch.
class Agenda {
 public:
  static constexpr uint64_t kNever = std::numeric_limits<uint64_t>::max();

  // Sets all to `kNever`.
  void Reset(size_t items) {
    size_t size = 0;
    levels_ = 0;
    do {
      starts_[levels_++] = size;
      items = (std::max<size_t>(items, 1) + kWidth - 1) / kWidth;
      size += items * kWidth;
    } while (items > 1);
    moments_.assign(size, kNever);
  }

  uint64_t Earliest() const { return Least(&moments_[starts_[levels_ - 1]]); }

  void Prefetch(size_t item) const { __builtin_prefetch(&moments_[item]); }

  // `moment` is no later than the item's present one.
  void BringForward(size_t item, uint64_t moment) {
    moments_[item] = moment;
    for (int level = 1; level < levels_; ++level) {
      item /= kWidth;
      uint64_t& least = moments_[starts_[level] + item];
      least = std::min(least, moment);
    }
  }

  void Set(size_t item, uint64_t moment) {
    moments_[item] = moment;
    for (int level = 1; level < levels_; ++level) {
      item /= kWidth;
      moments_[starts_[level] + item] = Least(&moments_[starts_[level - 1] + item * kWidth]);
    }
  }

 private:
  static constexpr size_t kWidth = 16;

  template <size_t kCount = kWidth>
  static uint64_t Least(const uint64_t* moments) {
    if constexpr (kCount == 1) {
      return *moments;
    } else {
      return std::min(Least<kCount / 2>(moments), Least<kCount / 2>(moments + kCount / 2));
    }
  }

  // Level by level, from the items up.
  std::vector<uint64_t> moments_;
  std::array<size_t, 8> starts_{};
  int levels_ = 0;
};

}  // namespace deme::ecosystem
