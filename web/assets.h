#pragma once

#include <string_view>

// The front end, as it was bundled when the program was built.
namespace deme::web {

std::string_view DashboardPage();
std::string_view Script();
std::string_view Style();

// The script and the style in one page, with "@ANSWERS@" where its JSON data go.
std::string_view ReportPage();

}  // namespace deme::web
