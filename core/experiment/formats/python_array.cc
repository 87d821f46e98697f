#include "core/experiment/formats/python_array.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

// Whether calling `function` leaves the numbers where they are, as `np.flipud` would not.
bool KeepsLayout(const std::string& function) {
  std::string name = function.substr(function.rfind('.') + 1);
  name.erase(name.find_last_not_of("0123456789_") + 1);
  return absl::StrContains(" array asarray matrix tensor list tuple int uint float ",
                           " " + absl::AsciiStrToLower(name) + " ");
}

class ArrayParser {
 public:
  ArrayParser(const std::string& text, Place place, const std::string& key)
      : rest_(text), place_(std::move(place)), key_(key) {
    Advance();
  }

  absl::StatusOr<Node> Parse() {
    if (IsWord() && Follows('=')) Advance(2);
    DEME_ASSIGN_OR_RETURN(Node array, ParseValue(0));
    if (!token_.empty()) return Unexpected("the end");
    return array;
  }

 private:
  // A word, a number or one mark. Empty at the end.
  void Advance(int tokens = 1) {
    for (; tokens > 0; --tokens) {
      const size_t gap = std::min(rest_.find_first_not_of(" \t\n"), rest_.size());
      if (gap < rest_.size()) {
        place_.line += static_cast<int>(std::ranges::count(rest_.substr(0, gap), '\n'));
      }
      rest_.remove_prefix(gap);
      token_ = rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(" \t\n,=()[]")));
      rest_.remove_prefix(token_.size());
    }
  }

  bool IsWord() const { return absl::ascii_isalpha(token_[0]); }
  bool Follows(char mark) const {
    const size_t next = rest_.find_first_not_of(' ');
    return next != std::string_view::npos && rest_[next] == mark;
  }

  absl::Status Unexpected(const std::string& wanted) const {
    return place_.Error(key_, absl::StrCat("expected ", wanted, ", but found ",
                                           token_.empty() ? "the end" : Quote(token_)));
  }

  absl::StatusOr<Node> ParseValue(size_t depth) {
    if (depth > kMaxDepth || ++values_ > kMaxFileValues) {
      return place_.Error(key_, "the array is too large or too deeply nested");
    }
    if (token_ == "[" || token_ == "(") return ParseList(depth);
    if (IsWord() && Follows('(') && KeepsLayout(token_)) return ParseCall(depth);
    if (token_.empty() || IsWord() || absl::StrContains(",=)]", token_[0])) {
      return Unexpected("a number or a list of numbers");
    }
    Node number{.kind = Node::Kind::kScalar, .place = place_, .text = token_};
    Advance();
    return number;
  }

  absl::StatusOr<Node> ParseList(size_t depth) {
    const std::string close = token_ == "[" ? "]" : ")";
    Node list{.kind = Node::Kind::kList, .place = place_};
    for (Advance(); token_ != close;) {
      if (token_.empty()) return Unexpected(Quote(close));
      DEME_ASSIGN_OR_RETURN(list.items.emplace_back(), ParseValue(depth + 1));
      if (token_ == ",") Advance();
    }
    Advance();
    return list;
  }

  absl::StatusOr<Node> ParseCall(size_t depth) {
    Advance(2);
    DEME_ASSIGN_OR_RETURN(Node value, ParseValue(depth + 1));
    if (token_ == ",") Advance();
    if (token_ == "dtype" && Follows('=')) Advance(3);
    if (token_ == ",") Advance();
    if (token_ != ")") return Unexpected("`)`");
    Advance();
    return value;
  }

  std::string_view rest_;
  std::string token_;
  Place place_;
  const std::string& key_;
  size_t values_ = 0;
};

}  // namespace

absl::StatusOr<Node> ParsePythonArray(const std::string& text, const Place& place,
                                      const std::string& key) {
  return ArrayParser(text, place, key).Parse();
}

}  // namespace deme::input
