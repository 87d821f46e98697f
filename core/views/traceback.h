#pragma once

#include <string>
#include <string_view>

namespace deme::views {

// Such as "ValueError at model.py, line 4", for the last Python traceback in the end of a program's
// log, whose lines are joined by " | ". Otherwise it is empty. It never has the exception's
// message, which may quote private data.
std::string ExceptionIn(std::string_view log);

}  // namespace deme::views
