#pragma once

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define DEME_RETURN_IF_ERROR(expression)                              \
  do {                                                                \
    if (absl::Status deme_status = (expression); !deme_status.ok()) { \
      return deme_status;                                             \
    }                                                                 \
  } while (false)

#define DEME_JOIN_TOKENS(a, b) a##b
#define DEME_RESULT_NAME(line) DEME_JOIN_TOKENS(deme_result_, line)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define DEME_ASSIGN_OR_RETURN(target, ...)                                          \
  auto DEME_RESULT_NAME(__LINE__) = (__VA_ARGS__);                                  \
  if (!DEME_RESULT_NAME(__LINE__).ok()) return DEME_RESULT_NAME(__LINE__).status(); \
  target = *std::move(DEME_RESULT_NAME(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace deme {

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// `status` with "context: " before its message. OK stays OK.
inline absl::Status WithContext(const absl::Status& status, const std::string& context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

}  // namespace deme
