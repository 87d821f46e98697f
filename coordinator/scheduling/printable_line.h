#pragma once

#include <string>
#include <string_view>

namespace deme {

// A worker's text as one short line of UTF-8, fit for logs and tables.
std::string PrintableLine(std::string_view text);

}  // namespace deme
