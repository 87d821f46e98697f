#include "core/base/unicode.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace deme {
namespace {

const uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

std::string Normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(error);
  if (U_FAILURE(error) != 0) return std::string(text);
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  normalizer->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink, nullptr,
                            error);
  return normal;
}

}  // namespace

std::optional<char32_t> TakeCodePoint(std::string_view& text) {
  size_t taken = 0;
  UChar32 code = 0;
  U8_NEXT(BytesOf(text), taken, text.size(), code);
  text.remove_prefix(taken);
  return code < 0 ? std::nullopt : std::optional<char32_t>(code);
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (!TakeCodePoint(text)) return false;
  }
  return true;
}

Decoded ToUtf8(std::string_view bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const auto size = static_cast<int32_t>(bytes.size());
  int32_t mark = 0;
  const char* marked =
      size > 0 ? ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &error) : nullptr;
  Decoded decoded = {.encoding = marked != nullptr ? marked : "UTF-8"};
  const icu::LocalUConverterPointer converter(ucnv_open(decoded.encoding.c_str(), &error));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);
  icu::UnicodeString units;
  units.releaseBuffer(
      std::min(size, ucnv_toUChars(converter.getAlias(), units.getBuffer(size), size,
                                   bytes.data() + mark, size - mark, &error)));
  units.toUTF8String(decoded.text);
  decoded.is_whole = U_SUCCESS(error) != 0;
  return decoded;
}

std::string Trimmed(std::string_view text) {
  size_t start = 0;
  size_t end = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t at = text.size() - rest.size();
    if (u_isUWhiteSpace(static_cast<UChar32>(TakeCodePoint(rest).value_or('?'))) != 0) continue;
    if (end == 0) start = at;
    end = text.size() - rest.size();
  }
  return std::string(text.substr(start, end - start));
}

std::string StartOf(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  auto end = static_cast<int32_t>(bytes);
  U8_SET_CP_START(BytesOf(text), 0, end);
  return std::string(text.substr(0, end));
}

std::string Composed(std::string_view text) {
  return Normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string Folded(std::string_view text) {
  return Normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto code = static_cast<UChar32>(TakeCodePoint(text).value_or('?'));
    if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int32_t kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

}  // namespace deme
