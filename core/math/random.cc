#include "core/math/random.h"

#include <cmath>

#include "core/math/elementary.h"

namespace deme {
namespace {

using Block = std::array<uint64_t, 4>;

// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011). Their
// library, Random123, is not on conda-forge.
Block Philox(Block block, std::array<uint64_t, 2> key) {
#pragma GCC unroll 10
  for (int round = 0; round < 10; ++round) {
    const __uint128_t first = __uint128_t{block[0]} * 0xD2E7470EE14C6C93;
    const __uint128_t second = __uint128_t{block[2]} * 0xCA5A826395121157;
    block = {static_cast<uint64_t>(second >> 64) ^ block[1] ^ key[0], static_cast<uint64_t>(second),
             static_cast<uint64_t>(first >> 64) ^ block[3] ^ key[1], static_cast<uint64_t>(first)};
    key[0] += 0x9E3779B97F4A7C15;
    key[1] += 0xBB67AE8584CAA73B;
  }
  return block;
}

}  // namespace

void Random::Refill() {
  for (size_t first = 0; first < words_.size(); first += 8) {
    const Block block = Philox(counter_, {run_.seed, run_.replicate});
    for (size_t i = 0; i < block.size(); ++i) {
      words_[first + 2 * i] = static_cast<uint32_t>(block[i]);
      words_[first + 2 * i + 1] = static_cast<uint32_t>(block[i] >> 32);
    }
    ++counter_[0];
  }
  used_ = 0;
}

Random::Position Random::position() const {
  return {.words = counter_[0] * 8 + used_ - words_.size(),
          .spare_normal = has_spare_normal_ ? std::optional(spare_normal_) : std::nullopt};
}

void Random::Seek(const Position& position) {
  const uint32_t used = position.words % words_.size();
  counter_[0] = (position.words - used) / 8;
  Refill();
  used_ = used;
  has_spare_normal_ = position.spare_normal.has_value();
  spare_normal_ = position.spare_normal.value_or(0);
}

double Random::Normal() {
  if (has_spare_normal_) {
    has_spare_normal_ = false;
    return spare_normal_;
  }
  while (true) {
    const double x = 2 * Uniform() - 1;
    const double y = 2 * Uniform() - 1;
    const double radius_squared = x * x + y * y;
    if (radius_squared == 0 || radius_squared >= 1) continue;
    const double scale = std::sqrt(-2 * Logarithm(radius_squared) / radius_squared);
    spare_normal_ = y * scale;
    has_spare_normal_ = true;
    return x * scale;
  }
}

}  // namespace deme
