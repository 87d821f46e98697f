#include "core/math/course_hash.h"

#include <xxhash.h>

#include <cstring>
#include <new>

#include "core/math/checksum.h"

namespace deme {
namespace {

void WriteHash(XXH128_hash_t hash, char* out) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, hash);
  std::memcpy(out, canonical.digest, CourseHash::kSize);
}

CourseHash Linked(const CourseHash& earlier, XXH128_hash_t of_data) {
  std::array<char, 2 * CourseHash::kSize> link{};
  earlier.bytes().copy(link.data(), CourseHash::kSize);
  WriteHash(of_data, &link[CourseHash::kSize]);
  WriteHash(XXH3_128bits(link.data(), link.size()), link.data());
  return CourseHash({link.data(), CourseHash::kSize});
}

}  // namespace

void CourseHash::AddBytes(std::span<const std::byte> data) {
  *this = Linked(*this, XXH3_128bits(data.data(), data.size()));
}

RunningChecksum::RunningChecksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void RunningChecksum::Add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

CourseHash RunningChecksum::Finish() const { return Linked({}, XXH3_128bits_digest(state_.get())); }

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
