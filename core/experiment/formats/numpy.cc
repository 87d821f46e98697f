#include "core/experiment/formats/numpy.h"

#include <zip.h>

#include <bit>
#include <cmath>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

constexpr zip_int64_t kMaxArrays = 16;

uint64_t Unsigned(absl::string_view bytes, bool big_endian) {
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<uint8_t>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

double FromHalf(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  if (exponent == 31) return NAN;
  return (bits >> 15 != 0 ? -1 : 1) *
         (exponent == 0 ? fraction * 0x1p-24 : std::ldexp(1024 + fraction, exponent - 25));
}

double Element(absl::string_view bytes, char type, bool big_endian) {
  const uint64_t bits = Unsigned(bytes, big_endian);
  if (type == 'u') return static_cast<double>(bits);
  if (type == 'i') {
    const size_t spare = 64 - 8 * bytes.size();
    return static_cast<double>(static_cast<int64_t>(bits << spare) >> spare);
  }
  if (bytes.size() == 8) return std::bit_cast<double>(bits);
  return bytes.size() == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : FromHalf(bits);
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (5, 5), }
struct ArrayHeader {
  std::string type;
  bool by_column = false;
  std::string shape;
  absl::string_view data;
};

std::string Between(const std::string& text, const std::string& start, char end) {
  const size_t at = text.find(start);
  if (at == std::string::npos) return "";
  const size_t from = at + start.size();
  return text.substr(from, text.find(end, from) - from);
}

absl::StatusOr<ArrayHeader> ReadHeader(absl::string_view bytes) {
  if (!absl::ConsumePrefix(&bytes, "\x93NUMPY") || bytes.size() < 6 || bytes[0] < 1 ||
      bytes[0] > 3) {
    return Refusal("not a NumPy array of version 1 to 3");
  }
  const size_t size_bytes = bytes[0] == 1 ? 2 : 4;
  const uint64_t size = Unsigned(bytes.substr(2, size_bytes), false);
  bytes.remove_prefix(2 + size_bytes);
  if (size > bytes.size()) return Refusal("the array is cut short");
  std::string text;
  for (const char letter : bytes.substr(0, size)) {
    if (!absl::ascii_isspace(letter)) text += letter == '"' ? '\'' : letter;
  }
  return ArrayHeader{Between(text, "'descr':'", '\''),
                     absl::StrContains(text, "'fortran_order':True"),
                     Between(text, "'shape':(", ')'), bytes.substr(size)};
}

bool IsNumberType(const std::string& type) {
  return type.size() == 3 && absl::StrContains("<>|", type[0]) &&
         absl::StrContains(" i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 ", " " + type.substr(1) + " ");
}

absl::StatusOr<std::string> Unpack(zip_t* archive, zip_uint64_t index) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive, index, 0),
                                                               zip_fclose);
  if (!file) return Refusal(zip_strerror(archive));
  // The size that the archive states may be false, so count what comes out.
  std::string bytes;
  while (bytes.size() <= kMaxArrayBytes) {
    std::string chunk(size_t{1} << 12, '\0');
    const zip_int64_t size = zip_fread(file.get(), chunk.data(), chunk.size());
    if (size < 0) return Refusal(zip_file_strerror(file.get()));
    if (size == 0) return bytes;
    bytes.append(chunk, 0, size);
  }
  return Refusal("larger than the limit of ", kMaxArrayBytes >> 20, " MiB");
}

}  // namespace

bool IsNpy(const std::string& bytes) { return bytes.starts_with("\x93NUMPY"); }
bool IsNpz(const std::string& bytes) { return bytes.starts_with("PK"); }

absl::StatusOr<Matrix> ParseNpy(const std::string& bytes) {
  if (bytes.size() > kMaxArrayBytes) return Refusal("the array is far too large");
  DEME_ASSIGN_OR_RETURN(const ArrayHeader header, ReadHeader(bytes));
  if (!IsNumberType(header.type)) {
    return Refusal("expected integers or floats, but the type is " + Quote(header.type));
  }
  std::vector<std::string> sides =
      absl::StrSplit(header.shape, absl::ByAnyChar(",L"), absl::SkipEmpty());
  // A batch of one, as from a vector environment, adds an axis of length 1.
  if (sides.size() == 3 && (sides[1] == "1" || sides[2] == "1"))
    sides.erase(sides.begin() + (sides[1] == "1" ? 1 : 2));
  Matrix matrix;
  if (sides.size() != 2 || !absl::SimpleAtoi(sides[0], &matrix.rows) ||
      !absl::SimpleAtoi(sides[1], &matrix.columns)) {
    return Refusal("expected rows and columns, but the shape is (", Excerpt(header.shape), ")");
  }
  const size_t width = header.type[2] - '0';
  if (std::max(matrix.rows, matrix.columns) > kMaxArrayBytes ||
      matrix.rows * matrix.columns * width > header.data.size()) {
    return Refusal("the array is cut short");
  }
  for (size_t i = 0; i < matrix.rows * matrix.columns; ++i) {
    const size_t at = header.by_column ? i % matrix.columns * matrix.rows + i / matrix.columns : i;
    matrix.values.push_back(
        Element(header.data.substr(at * width, width), header.type[1], header.type[0] == '>'));
  }
  return matrix;
}

bool HoldsOneObject(const std::string& npy) {
  const absl::StatusOr<ArrayHeader> header = ReadHeader(npy);
  return header.ok() && header->type == "|O" && header->shape.empty();
}

absl::StatusOr<std::map<std::string, std::string>> UnpackNpz(const std::string& bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) {
    zip_source_free(source);
    return Refusal("the archive is damaged or cut short");
  }
  const zip_int64_t count = zip_get_num_entries(archive.get(), 0);
  if (count > kMaxArrays) return Refusal("more than ", kMaxArrays, " arrays");
  std::map<std::string, std::string> arrays;
  for (zip_int64_t index = 0; index < count; ++index) {
    const char* entry = zip_get_name(archive.get(), index, 0);
    const std::string name(absl::StripSuffix(entry != nullptr ? entry : "", ".npy"));
    absl::StatusOr<std::string> array = Unpack(archive.get(), index);
    DEME_RETURN_IF_ERROR(WithContext(array.status(), Excerpt(name)));
    arrays[name] = *std::move(array);
  }
  return arrays;
}

}  // namespace deme::input
