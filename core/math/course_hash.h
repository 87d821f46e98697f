#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace deme {

static_assert(std::endian::native == std::endian::little, "hashes are of little-endian numbers");

// A running hash of a run's course. Its 16 bytes are its whole state, so a run can stop and carry
// on elsewhere. Each `Add` replaces them with XXH3-128 of themselves followed by XXH3-128 of the
// data.
class CourseHash {
 public:
  static constexpr size_t kSize = 16;

  CourseHash() = default;
  // From the first `kSize` bytes of `bytes`.
  explicit CourseHash(std::string_view bytes) { bytes.copy(state_.data(), kSize); }

  // Takes arrays of plain numbers only, since padding in a struct would be hashed too.
  template <typename Numbers>
    requires std::is_arithmetic_v<typename Numbers::value_type>
  void Add(const Numbers& numbers) {
    AddBytes(std::as_bytes(std::span(numbers.data(), numbers.size())));
  }

  std::string_view bytes() const { return {state_.data(), kSize}; }
  bool operator==(const CourseHash&) const = default;

 private:
  void AddBytes(std::span<const std::byte> data);

  std::array<char, kSize> state_{};
};

// Two lower-case hexadecimal digits per byte.
std::string Hex(std::string_view bytes);

}  // namespace deme
