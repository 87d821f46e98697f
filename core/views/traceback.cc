#include "core/views/traceback.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace deme::views {
namespace {

constexpr std::string_view kBeforeFile = "File \"";
constexpr std::string_view kBeforeLine = "\", line ";

// "model.py, line 4" for `File "/lab/model.py", line 4, in f`, and nothing for any other line.
std::string PlaceOfFrame(std::string_view line) {
  const size_t end = line.find(kBeforeLine);
  if (!line.starts_with(kBeforeFile) || end == line.npos || end < kBeforeFile.size()) return "";
  const std::string path(line.substr(kBeforeFile.size(), end - kBeforeFile.size()));
  const std::string rest(line.substr(end + kBeforeLine.size()));
  return absl::StrCat(path.substr(path.rfind('/') + 1), ", line ",
                      rest.substr(0, rest.find_first_not_of("0123456789")));
}

// "LinAlgError" for "numpy.linalg.LinAlgError: Singular matrix", and nothing unless the line is a
// name, alone or before a colon.
std::string NameAtStart(const std::string& line) {
  const std::string dotted = line.substr(0, line.find(": "));
  const std::string name = dotted.substr(dotted.rfind('.') + 1);
  const auto is_of_name = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return !absl::StrContains(dotted, ' ') && std::ranges::all_of(name, is_of_name) ? name : "";
}

bool IsSpeltAsClass(const std::string& name) {
  return absl::ascii_isupper(name[0]) && std::ranges::any_of(name, absl::ascii_islower);
}

}  // namespace

std::string ExceptionIn(std::string_view log) {
  const std::vector<std::string> lines = absl::StrSplit(std::string(log), " | ");
  for (size_t frame = lines.size(); frame-- > 0;) {
    const std::string place = PlaceOfFrame(lines[frame]);
    if (place.empty()) continue;
    // The frame's source comes first, if Python has it.
    for (size_t i = frame + 1; i < lines.size(); ++i) {
      const std::string name = NameAtStart(lines[i]);
      if (IsSpeltAsClass(name)) return absl::StrCat(name, " at ", place);
      // Unless it is an assignment, it may be an exception after all, and the rest its message.
      if (!name.empty() && (i > frame + 1 || !absl::StrContains(lines[i], " = "))) break;
    }
    break;
  }
  return "";
}

}  // namespace deme::views
