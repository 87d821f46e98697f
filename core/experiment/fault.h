#pragma once

#include <string>

#include "core/base/status.h"

namespace deme {

// What is wrong with some input, and where. Any part but `cause` may be missing.
struct Fault {
  std::string file;
  // From 1.
  int line = 0;
  // Dotted, with list items counted from 0: `ecosystem.events.0.day`.
  std::string key;
  std::string cause;
};

// INVALID_ARGUMENT with the message "file:line: key: cause". A part that is not UTF-8 is escaped.
absl::Status ToStatus(const Fault& fault);

// The reverse of `ToStatus`. Of any other error, the whole message is the cause.
Fault FaultOf(const absl::Status& status);

}  // namespace deme
