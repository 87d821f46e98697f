#include "core/experiment/formats/document.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

bool StartsWithOneOf(const std::string& text, const std::string& letters) {
  const size_t first = text.find_first_not_of(" \t\n");
  return first != std::string::npos && absl::StrContains(letters, text[first]);
}

void MoveTo(const Place& place, Node& node) {
  node.place = place;
  for (Node& item : node.items) MoveTo(place, item);
}

}  // namespace

absl::StatusOr<Node> ParseDocument(const std::string& bytes, const Place& file) {
  DEME_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file));
  if (!StartsWithOneOf(text, "{[/")) return ParseYaml(text, file);
  absl::StatusOr<Node> json = ParseJson(text, file);
  if (json.ok() || text.size() > kMaxYamlBytes || StartsWithOneOf(text, "/")) return json;
  // YAML's flow style takes JSON with trailing commas, single quotes or bare keys.
  absl::StatusOr<Node> yaml = ParseYaml(text, file);
  return yaml.ok() || !absl::StrContains(text, "\":") ? std::move(yaml) : std::move(json);
}

absl::StatusOr<Node> ParseValue(const std::string& text, const Place& place,
                                const std::string& key) {
  Node node = Node::Literal(std::string(absl::StripAsciiWhitespace(text)));
  if (node.text.empty() || node.text == "null") {
    node = {};
  } else if (StartsWithOneOf(text, "{[\"'")) {
    absl::StatusOr<Node> parsed = ParseDocument(text, place);
    if (!parsed.ok()) return place.Error(key, FaultOf(parsed.status()).cause);
    node = *std::move(parsed);
  }
  MoveTo(place, node);
  return node;
}

}  // namespace deme::input
