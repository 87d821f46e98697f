#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace deme::ecosystem {

// The earliest of many moments, one for each item. It is a tree of minima, wide and shallow so that
// bringing a moment forward, by far the commonest change, takes a few operations and no branch.
class Agenda {
 public:
  // Later than any moment.
  static constexpr uint64_t kNever = (uint64_t{0x7000'0000} << 32) - 1;

  // Starts afresh, with `moment_of(item)` for each.
  template <typename MomentOf>
  void SetAll(size_t count, MomentOf moment_of) {
    size_t size = 0;
    size_t items = count;
    levels_ = 0;
    do {
      starts_[levels_++] = size;
      items = (std::max<size_t>(items, 1) + kWidth - 1) / kWidth;
      size += items * kWidth;
    } while (items > 1);
    moments_.assign(size, Encode(kNever));
    for (size_t item = 0; item < count; ++item) moments_[item] = Encode(moment_of(item));
    for (int level = 1; level < levels_; ++level) {
      double* least = &moments_[starts_[level]];
      for (size_t i = starts_[level - 1]; i < starts_[level]; i += kWidth)
        *least++ = Least(&moments_[i]);
    }
  }

  uint64_t Earliest() const { return Decode(Least(&moments_[starts_[levels_ - 1]])); }

  // The earliest in the large branch that holds `item`: a moment that will soon come.
  uint64_t EarliestNear(size_t item) const {
    const int level = std::max(levels_ - 2, 0);
    return Decode(moments_[starts_[level] + (item >> (level * std::countr_zero(kWidth)))]);
  }

  void Prefetch(size_t item) const { __builtin_prefetch(&moments_[item]); }
  void PrefetchForSet(size_t item) const {
    const size_t first = item / kWidth * kWidth;
    for (const size_t sibling : {first, first + kWidth / 2, first + kWidth - 1}) Prefetch(sibling);
  }

  // `moment` is no later than the item's present one.
  void BringForward(size_t item, uint64_t moment) {
    moments_[item] = Encode(moment);
    for (int level = 1; level < levels_; ++level) {
      item /= kWidth;
      double& least = moments_[starts_[level] + item];
      least = std::min(Encode(moment), least);
    }
  }

  void Set(size_t item, uint64_t moment) {
    moments_[item] = Encode(moment);
    for (int level = 1; level < levels_; ++level) {
      item /= kWidth;
      moments_[starts_[level] + item] = Least(&moments_[starts_[level - 1] + item * kWidth]);
    }
  }

 private:
  static constexpr size_t kWidth = 16;

  // Moments are kept as the bits of positive, normal doubles, which sort the same way and have an
  // instruction for the minimum.
  static constexpr uint64_t kBias = uint64_t{1} << 52;
  static double Encode(uint64_t moment) { return std::bit_cast<double>(moment + kBias); }
  static uint64_t Decode(double code) { return std::bit_cast<uint64_t>(code) - kBias; }

  template <size_t kCount = kWidth>
  static double Least(const double* moments) {
    if constexpr (kCount == 1) {
      return *moments;
    } else {
      return std::min(Least<kCount / 2>(moments), Least<kCount / 2>(moments + kCount / 2));
    }
  }

  // Level by level, from the items up.
  std::vector<double> moments_;
  std::array<size_t, 8> starts_{};
  int levels_ = 0;
};

}  // namespace deme::ecosystem
