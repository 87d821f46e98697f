#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "core/experiment/formats/document.h"
#include "core/experiment/formats/tree_builder.h"
#include "core/experiment/formats/wording.h"

namespace deme::input {
namespace {

// Goes through a text, and notes the line of the last character read that is not a line end.
struct LineCounter {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  LineCounter& operator++() {
    if (*at++ == '\n') {
      ++line;
    } else {
      *noted_line = line;
    }
    return *this;
  }
  bool operator==(const LineCounter& other) const { return at == other.at; }

  const char* at;
  int* noted_line;
  int line = 1;
};

// The member functions are those of nlohmann::json's SAX interface.
class JsonEvents {
 public:
  explicit JsonEvents(Place file) : place_(std::move(file)) {}

  absl::StatusOr<Node> Parse(const std::string& text) {
    const LineCounter begin{text.data(), &place_.line};
    const LineCounter end{text.data() + text.size(), &place_.line};
    nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    DEME_RETURN_IF_ERROR(status_);
    return std::move(builder_.root());
  }

  bool null() { return Add({}); }
  bool boolean(bool value) { return Add(Node::Literal(value ? "true" : "false")); }
  // Only numbers with a minus sign come here.
  bool number_integer(int64_t value) {
    return Add(Node::Literal(value == 0 ? "-0" : std::to_string(value)));
  }
  bool number_unsigned(uint64_t value) { return Add(Node::Whole(value)); }
  bool number_float(double /*value*/, const std::string& text) { return Add(Node::Literal(text)); }
  bool string(const std::string& text) { return Add(Node::String(text)); }
  bool key(const std::string& text) { return string(text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return Open(Node::Mapping()); }
  bool start_array(size_t /*size*/) { return Open(Node::List()); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    // The library's message has its own position before " - ", and raw input after "; last read".
    std::string cause = error.what();
    cause.erase(std::min(cause.find("; last read"), cause.size()));
    if (const size_t dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    return Keep(place_.Error(builder_.DottedKey(), "not valid JSON: " + Excerpt(cause)));
  }

 private:
  bool Keep(const absl::Status& status) {
    status_ = status;
    return status.ok();
  }
  bool Add(Node node) {
    node.place = place_;
    return Keep(builder_.Add(std::move(node)));
  }
  bool Open(Node node) {
    node.place = place_;
    return Keep(builder_.Open(std::move(node)));
  }
  bool Close() {
    absl::StatusOr<Node> node = builder_.Close();
    return Keep(node.ok() ? builder_.Attach(*std::move(node)) : node.status());
  }

  Place place_;
  TreeBuilder builder_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Node> ParseJson(const std::string& text, const Place& file) {
  return JsonEvents(file).Parse(text);
}

}  // namespace deme::input
