#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/tree_builder.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

// An exception is the only way for a handler to stop yaml-cpp's parser.
struct Stop {
  absl::Status status;
};

void Require(const absl::Status& status) {
  if (!status.ok()) throw Stop{status};
}

// Replaces `<<` by those entries of its mappings that `mapping` lacks.
void MergeKeys(Node& mapping) {
  const auto merge = std::ranges::find(mapping.items, "<<", &Node::key);
  if (merge == mapping.items.end()) return;
  std::vector<Node> sources = merge->is_list() ? merge->items : std::vector<Node>{*merge};
  mapping.items.erase(merge);
  std::set<std::string> names;
  for (const Node& item : mapping.items) names.insert(PlainName(item.key));
  for (Node& source : sources) {
    if (!source.is_mapping()) Require(source.place.Error("<<", "only mappings can be merged"));
    for (Node& item : source.items) {
      if (names.insert(PlainName(item.key)).second) mapping.items.push_back(std::move(item));
    }
  }
}

class YamlEvents : public YAML::EventHandler {
 public:
  explicit YamlEvents(Place file) : file_(std::move(file)) {}

  TreeBuilder& builder() { return builder_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Add(At(mark, "?", {}), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Add(At(mark, tag, tag == "?" ? Node::Literal(text) : Node::String(text)), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Place place = file_.AtLine(mark.line + 1);
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) {
      Require(place.Error(builder_.DottedKey(), "this alias stands within what it refers to"));
    }
    CountCopy(target->second, place, alias_values_, kMaxAliasValues);
    Require(builder_.Add(At(mark, "?", target->second)));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(At(mark, tag, Node::List()), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(At(mark, tag, Node::Mapping()), anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  Node At(const YAML::Mark& mark, const std::string& tag, Node node) const {
    node.place = file_.AtLine(mark.line + 1);
    if (tag.size() > 1 && !absl::StartsWith(tag, "tag:yaml.org,2002:")) {
      Require(node.place.Error(builder_.DottedKey(),
                               "unknown tag " + Quote(tag) + "; put such text in quotes"));
    }
    return node;
  }

  static void CountCopy(const Node& node, const Place& place, size_t& count, size_t limit) {
    count += node.Weight();
    if (count > limit) {
      Require(place.Error("", absl::StrCat("aliases expand to more than ", limit, " values")));
    }
  }

  void Remember(const Node& node, YAML::anchor_t anchor) {
    if (anchor == YAML::NullAnchor) return;
    CountCopy(node, node.place, anchored_values_, kMaxFileValues);
    anchors_[anchor] = node;
  }

  void Add(Node node, YAML::anchor_t anchor) {
    Remember(node, anchor);
    Require(builder_.Add(std::move(node)));
  }

  void Open(Node node, YAML::anchor_t anchor) {
    Require(builder_.Open(std::move(node)));
    open_anchors_.push_back(anchor);
  }

  void Close() {
    absl::StatusOr<Node> node = builder_.Close();
    Require(node.status());
    if (node->is_mapping()) MergeKeys(*node);
    Remember(*node, open_anchors_.back());
    open_anchors_.pop_back();
    Require(builder_.Attach(*std::move(node)));
  }

  Place file_;
  TreeBuilder builder_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<YAML::anchor_t> open_anchors_;
  size_t alias_values_ = 0;
  size_t anchored_values_ = 0;
};

// As indentation or after a key, where it looks like a space and is read as a letter.
bool HasNoBreakSpaceInLayout(absl::string_view line) {
  const size_t at = line.find("\u00a0");
  if (at == absl::string_view::npos) return false;
  const absl::string_view before = line.substr(0, at);
  return before.find_first_not_of(" -") == absl::string_view::npos ||
         (absl::EndsWith(before, ":") && before.find_first_of("#\"':") == at - 1);
}

// Refuses tabs as indentation, except in a document that is all in brackets, and drops the others
// that start a line.
absl::StatusOr<std::string> WithoutLeadingTabs(const std::string& text, const Place& file) {
  const bool in_brackets = absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{");
  std::string result;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    if (line.find('\t') < indent) {
      line.remove_prefix(indent);
      if (!in_brackets && !line.empty() && line[0] != '#') {
        return file.AtLine(number).Error("", "this line is indented with a tab; use spaces");
      }
    }
    if (HasNoBreakSpaceInLayout(line)) {
      return file.AtLine(number).Error(
          "", "this line has a no-break space where YAML needs a plain one; type its spaces again");
    }
    absl::StrAppend(&result, line, "\n");
  }
  return result;
}

std::string Explain(const std::string& message) {
  if (absl::StrContains(message, "illegal map value")) {
    return "unexpected colon; check the indentation, and put text with a colon in quotes";
  }
  if (absl::StrContains(message, "unknown token"))
    return "text cannot start with a backtick, @ or %; put it in quotes, or remove the line";
  if (absl::StrContains(message, "EOF in scalar")) return "a quote is never closed";
  if (absl::StrContains(message, "end of map flow")) return "expected a comma or `}`";
  if (absl::StrContains(message, "end of sequence flow")) return "expected a comma or `]`";
  if (absl::StartsWith(message, "end of ")) return "this line does not line up with those above";
  return Excerpt(message);
}

}  // namespace

absl::StatusOr<Node> ParseYaml(const std::string& text, const Place& file) {
  if (text.size() > kMaxYamlBytes) {
    return file.Error("", absl::StrCat("larger than the limit of ", kMaxYamlBytes >> 20,
                                       " MiB for YAML; use JSON, or a CSV file of conditions"));
  }
  DEME_ASSIGN_OR_RETURN(std::string clean, WithoutLeadingTabs(text, file));
  // yaml-cpp overlooks an unclosed quote if the text ends with a line break.
  absl::StripTrailingAsciiWhitespace(&clean);
  std::istringstream stream(clean);
  YamlEvents first(file);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(first);
    // Only one empty document may follow, as after a closing `---`.
    for (int extra = 0;; ++extra) {
      YamlEvents next(file);
      if (!parser.HandleNextDocument(next)) break;
      if (const Node& root = next.builder().root(); !root.is_null() || extra > 0) {
        return root.place.Error("", "a second document or stray text starts here; keep only one");
      }
    }
  } catch (const Stop& stop) {
    return stop.status;
  } catch (const YAML::Exception& error) {
    return file.AtLine(error.mark.line + 1)
        .Error(first.builder().DottedKey(), "not valid YAML: " + Explain(error.msg));
  }
  Node& root = first.builder().root();
  root.place.file = file.file;
  return std::move(root);
}

}  // namespace deme::input
