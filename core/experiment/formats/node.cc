#include "core/experiment/formats/node.h"

#include <algorithm>

#include "core/experiment/fault.h"
#include "core/experiment/formats/wording.h"

namespace deme::input {

Place Place::InNamed(const std::string& path) {
  const std::string whole = Excerpt(path);
  return In(whole == path ? whole : Excerpt(path.substr(path.rfind('/') + 1)));
}

absl::Status Place::Error(const std::string& key, const std::string& cause) const {
  return ToStatus({file ? *file : "", line, key, cause});
}

const Node* Node::Find(const std::string& name) const {
  if (!is_mapping()) return nullptr;
  for (const Node& item : items) {
    if (PlainName(item.key) == name) return &item;
  }
  return nullptr;
}

size_t Node::Weight() const {
  size_t weight = 1 + (key.size() + text.size()) / 16;
  for (const Node& item : items) weight += item.Weight();
  return weight;
}

std::string Node::Describe() const {
  if (is_list()) return "a list";
  if (is_mapping()) return "a mapping";
  return is_null() ? "nothing" : Quote(text);
}

absl::Status CheckKeys(const Node& node, const std::string& key,
                       const std::vector<std::string>& names) {
  if (!node.is_mapping()) {
    return node.place.Error(
        key, absl::StrCat("expected keys among ", ListOf(names), ", but found ", node.Describe()));
  }
  for (const Node& item : node.items) {
    const std::string name = PlainName(item.key);
    if (std::ranges::find(names, name) == names.end()) {
      return item.place.Error(JoinKey(key, Excerpt(item.key)), Unknown("key", name, names));
    }
    if (const Node* first = node.Find(name); first != &item) {
      return item.place.Error(JoinKey(key, name), GivenTwice(first->place.line));
    }
  }
  return absl::OkStatus();
}

std::string JoinKey(const std::string& outer, const std::string& inner) {
  return absl::StrCat(outer, outer.empty() || inner.empty() ? "" : ".", inner);
}

}  // namespace deme::input
