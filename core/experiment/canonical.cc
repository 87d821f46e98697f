#include "core/experiment/canonical.h"

#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/experiment/model_schema.h"

namespace deme::input {
namespace {

KeyPath KeyOfItem(const KeyPath& key, const Node& node, size_t index) {
  if (node.is_list()) return key.Item(static_cast<int>(index));
  return *key.Below(node.items[index].key, {});
}

}  // namespace

std::string LabelOf(const KeyPath& key, const Node& canonical) {
  if (canonical.is_null()) return "none";
  if (canonical.is_scalar()) {
    const bool has_bare_point = !canonical.is_string && canonical.text.ends_with(".0");
    return canonical.text.substr(0, canonical.text.size() - (has_bare_point ? 2 : 0));
  }
  if (key.shape() == Shape::kFile) {
    const Node* source = canonical.Find("source");
    return source != nullptr ? source->text : FormOf(key.field())->Label(canonical);
  }
  std::vector<std::string> parts;
  for (const Node& item : canonical.items) {
    parts.push_back((canonical.is_mapping() ? item.key + ": " : "") +
                    LabelOf(KeyOfItem(key, canonical, parts.size()), item));
  }
  return absl::StrCat(canonical.is_list() ? "[" : "{", absl::StrJoin(parts, ", "),
                      canonical.is_list() ? "]" : "}");
}

Node WithoutNotes(const KeyPath& key, Node canonical) {
  if (canonical.items.empty() || key.shape() == Shape::kDesign || key.shape() == Shape::kValue) {
    return canonical;
  }
  if (key.shape() == Shape::kFile) {
    const FileForm& form = *FormOf(key.field());
    if (canonical.Find("source") != nullptr) canonical = form.Write(**form.Read(canonical, ""));
    std::erase_if(canonical.items, [&](const Node& item) { return form.IsNote(item.key); });
    return canonical;
  }
  Node kept{.kind = canonical.kind};
  for (size_t i = 0; i < canonical.items.size(); ++i) {
    const KeyPath inner = KeyOfItem(key, canonical, i);
    if (!SchemaOf(inner.field()).AffectsResults(inner.field())) continue;
    const std::string name = canonical.items[i].key;
    kept.Add(name, WithoutNotes(inner, std::move(canonical.items[i])));
  }
  return kept;
}

}  // namespace deme::input
