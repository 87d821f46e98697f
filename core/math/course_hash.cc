#include "core/math/course_hash.h"

#include <xxhash.h>

#include <cstring>

namespace deme {
namespace {

void HashInto(const void* data, size_t size, char* out) {
  XXH128_canonical_t hash;
  XXH128_canonicalFromHash(&hash, XXH3_128bits(data, size));
  std::memcpy(out, hash.digest, CourseHash::kSize);
}

}  // namespace

void CourseHash::AddBytes(std::span<const std::byte> data) {
  std::array<char, 2 * kSize> link{};
  std::memcpy(link.data(), state_.data(), kSize);
  HashInto(data.data(), data.size(), &link[kSize]);
  HashInto(link.data(), link.size(), state_.data());
}

std::string Hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) {
    text += kDigits[byte >> 4];
    text += kDigits[byte & 15];
  }
  return text;
}

}  // namespace deme
