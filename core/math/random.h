#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace deme {

// All of a run's random numbers follow from this.
struct RunSeed {
  uint64_t seed = 0;
  uint64_t replicate = 0;
};

// One stream of the counter-based generator Philox4x64-10. Streams that differ in any part of their
// address are independent, so no result depends on the order in which they are used.
class Random {
 public:
  // `purpose` keeps apart a model's different uses of the same step and index.
  Random(RunSeed run, uint64_t purpose, uint64_t step = 0, uint64_t index = 0)
      : run_(run), counter_{0, index, step, purpose} {}

  uint32_t Bits() {
    if (used_ == words_.size()) Refill();
    return words_[used_++];
  }

  // Uniform in [0, 1), in steps of 2^-32.
  double Uniform() { return Bits() * 0x1p-32; }

  // Always draws, whatever the probability.
  bool Chance(double probability) { return Uniform() < probability; }

  // Exactly uniform in [0, bound), by Lemire's method. `bound` is positive.
  uint32_t Below(uint32_t bound) {
    uint64_t product = uint64_t{Bits()} * bound;
    if (static_cast<uint32_t>(product) < bound) {
      const uint32_t rejected = -bound % bound;
      while (static_cast<uint32_t>(product) < rejected) product = uint64_t{Bits()} * bound;
    }
    return product >> 32;
  }

  // Standard normal, by the polar method. Values come in pairs.
  double Normal();

  // How far a stream has got, so that another of the same address can go on from there.
  struct Position {
    uint64_t words = 0;
    std::optional<double> spare_normal;
  };
  Position position() const;
  void Seek(const Position& position);

 private:
  void Refill();

  RunSeed run_;
  std::array<uint64_t, 4> counter_;
  // Four blocks at a time, whose multiplications overlap.
  std::array<uint32_t, 32> words_{};
  uint32_t used_ = 32;
  bool has_spare_normal_ = false;
  double spare_normal_ = 0;
};

}  // namespace deme
