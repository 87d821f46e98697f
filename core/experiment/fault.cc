#include "core/experiment/fault.h"

#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/unicode.h"

namespace deme {
namespace {

constexpr char kPayload[] = "deme/fault";
// No UTF-8 text has this byte.
constexpr char kSeparator[] = "\xff";

// Paths and overrides may be any bytes, but a message holds only UTF-8.
std::string AsUtf8(const std::string& bytes) {
  return IsUtf8(bytes) ? bytes : absl::CHexEscape(bytes);
}

}  // namespace

absl::Status ToStatus(const Fault& fault) {
  const std::string file = AsUtf8(fault.file);
  const std::string key = AsUtf8(fault.key);
  const std::string cause = AsUtf8(fault.cause);
  std::string message = file;
  if (fault.line > 0) absl::StrAppend(&message, message.empty() ? "line " : ":", fault.line);
  if (!message.empty()) message += ": ";
  if (!key.empty()) absl::StrAppend(&message, key, ": ");
  absl::Status status = absl::InvalidArgumentError(message + cause);
  const std::vector<std::string> parts = {file, absl::StrCat(fault.line), key, cause};
  const std::string payload = absl::StrJoin(parts, kSeparator);
  status.SetPayload(kPayload, absl::Cord(absl::string_view(payload)));
  return status;
}

Fault FaultOf(const absl::Status& status) {
  if (const auto payload = status.GetPayload(kPayload)) {
    const std::vector<std::string> parts = absl::StrSplit(std::string(*payload), kSeparator);
    int line = 0;
    if (parts.size() == 4 && absl::SimpleAtoi(parts[1], &line)) {
      return {parts[0], line, parts[2], parts[3]};
    }
  }
  return {.cause = MessageOf(status)};
}

}  // namespace deme
