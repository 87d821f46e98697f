#include "core/experiment/fault.h"

#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace deme {
namespace {

constexpr char kPayload[] = "deme/fault";
// No UTF-8 text has this byte.
constexpr char kSeparator[] = "\xff";

}  // namespace

absl::Status ToStatus(const Fault& fault) {
  std::string message = fault.file;
  if (fault.line > 0) absl::StrAppend(&message, message.empty() ? "line " : ":", fault.line);
  if (!message.empty()) message += ": ";
  if (!fault.key.empty()) absl::StrAppend(&message, fault.key, ": ");
  absl::Status status = absl::InvalidArgumentError(message + fault.cause);
  const std::vector<std::string> parts = {fault.file, absl::StrCat(fault.line), fault.key,
                                          fault.cause};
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
