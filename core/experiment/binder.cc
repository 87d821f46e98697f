#include "core/experiment/binder.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/math/course_hash.h"
#include "core/models/creatures/files/file_forms.h"

namespace deme::input {
namespace {

template <typename Type>
bool Holds(const KeyPath& key) {
  return !key.steps().empty() && key.field()->message_type() == Type::descriptor();
}

// Whether an experiment may do without the key.
bool IsOptional(const KeyPath& key) {
  if (key.shape() == Shape::kFile || Holds<v1::StopRule>(key) || Holds<v1::Sample>(key))
    return true;
  return key.text() == "timeout" ||
         (key.shape() == Shape::kValue && !key.field()->has_default_value() &&
          key.field()->containing_type() == v1::Ecosystem::Event::descriptor());
}

template <typename Type>
absl::StatusOr<Change::File> Shared(absl::StatusOr<Type> message) {
  DEME_RETURN_IF_ERROR(message.status());
  return Change::File(std::make_shared<const Type>(*std::move(message)));
}

absl::StatusOr<Change::File> FromNode(const KeyPath& key, const Node& node,
                                      const std::string& text) {
  if (Holds<v1::Body>(key)) return Shared(ReadBodyNode(node, text));
  if (Holds<v1::World>(key)) return Shared(ReadWorldNode(node, text));
  return Shared(ReadCreatureNode(node, text));
}

absl::StatusOr<Change::File> FromBytes(const KeyPath& key, const std::string& bytes,
                                       const Place& file) {
  if (Holds<v1::Body>(key)) return Shared(ReadBodyBytes(bytes, file));
  DEME_ASSIGN_OR_RETURN(const Node document, ParseDocument(bytes, file));
  if (document.is_null()) return file.Error("", "the file is empty");
  return FromNode(key, document, "");
}

absl::StatusOr<Node> CanonicalFile(const KeyPath& key, const Message& message, const Node* source) {
  Node node = FileNode(message);
  if (source == nullptr) return node;
  if (node.is_list()) {
    Node rows = std::exchange(node, Node::Mapping());
    node.Add("rows", std::move(rows));
  }
  const Field* text_field = v1::Experiment::descriptor()->FindFieldByName("name");
  DEME_RETURN_IF_ERROR(ReadValue(*source, text_field, key.text()).status());
  node.Add("source", Node::String(source->text));
  return node;
}

// `changes` are sorted, so a terrain's kind comes before its file. A complete experiment has `flat`
// beside each file.
absl::Status CheckKindOrFile(const std::vector<Change>& changes) {
  std::string shaped_terrain;
  for (const Change& change : changes) {
    if (change.key.steps().empty() ||
        change.key.field()->containing_type() != v1::Terrain::descriptor()) {
      continue;
    }
    const std::string terrain = change.key.text().substr(0, change.key.text().rfind('.'));
    if (change.key.field()->number() == v1::Terrain::kKindFieldNumber &&
        std::get<Value>(change.edit) != Value(uint64_t{v1::Terrain::FLAT})) {
      shaped_terrain = terrain;
    } else if (std::holds_alternative<Change::File>(change.edit) && terrain == shaped_terrain) {
      return change.place.Error(change.key.text(), "a terrain has a `kind` or a `file`, not both");
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool MeansNone(const Node& node) { return node.is_null() || PlainName(node.text) == "none"; }

bool IsOverride(const Place& place) { return place.file && *place.file == kOverrideFile; }

absl::StatusOr<KeyPath> Binder::Resolve(const KeyPath& outer, const std::string& typed,
                                        const Place& place) {
  std::pair<std::string, std::string> both(outer.text(), typed);
  if (const auto known = keys_.find(both); known != keys_.end()) return known->second;
  DEME_ASSIGN_OR_RETURN(KeyPath key, outer.Below(typed, place));
  return keys_.emplace(std::move(both), std::move(key)).first->second;
}

absl::StatusOr<Binder::Bound> Binder::Read(const KeyPath& key, const Node& node) {
  Bound bound;
  DEME_ASSIGN_OR_RETURN(bound.canonical, ReadAny(key, node, bound.changes));
  std::ranges::stable_sort(bound.changes, std::less(), &Change::key);
  // A key may be given once nested and once dotted.
  const Change* last = nullptr;
  for (const Change& change : bound.changes) {
    if (std::holds_alternative<Change::Touch>(change.edit)) continue;
    if (last != nullptr && last->key == change.key) {
      return change.place.Error(change.key.text(), GivenTwice(last->place.line));
    }
    last = &change;
  }
  DEME_RETURN_IF_ERROR(CheckKindOrFile(bound.changes));
  return bound;
}

absl::Status Binder::Spend(size_t values, const Place& place) {
  values_ += values;
  if (values_ <= kMaxExperimentValues) return absl::OkStatus();
  return place.Error("", absl::StrCat("with its files, the experiment has more than ",
                                      kMaxExperimentValues, " values"));
}

absl::StatusOr<Node> Binder::ReadAny(const KeyPath& key, const Node& node, Changes& changes) {
  DEME_RETURN_IF_ERROR(Spend(1 + key.text().size() / 32, node.place));
  if (IsOptional(key) && MeansNone(node)) {
    changes.push_back({key, node.place, Change::Clear()});
    return Node();
  }
  switch (key.shape()) {
    case Shape::kSection:
      return ReadSection(key, node, changes);
    case Shape::kList:
      return ReadList(key, node, changes);
    case Shape::kMapping:
      if (IsHeadcounts(key.field())) {
        if (node.is_null())
          return node.place.Error(key.text(), "expected counts, such as {seeker: 25}");
        changes.push_back({key, node.place, Change::Reset()});
      } else {
        changes.push_back({key, node.place, Change::Touch()});
      }
      return ReadKeys(key, node, changes);
    case Shape::kFile:
      return ReadFile(key, node, changes);
    case Shape::kDesign:
      if (Holds<v1::Sample::Factor>(key))
        changes.push_back({KeyPath::Known("sample"), node.place, Change::Touch()});
      design_entries_.push_back({key, node});
      return Node();
    case Shape::kValue:
      break;
  }
  DEME_ASSIGN_OR_RETURN(Value value, ReadValue(node, key.field(), key.text()));
  Node canonical = ValueNode(value, key.field());
  changes.push_back({key, node.place, std::move(value)});
  return canonical;
}

absl::StatusOr<Node> Binder::ReadKeys(const KeyPath& key, const Node& node, Changes& changes) {
  if (!node.is_mapping() && !node.is_null()) {
    return node.place.Error(key.text(),
                            "expected lines of `key: value`, but found " + node.Describe());
  }
  std::map<KeyPath, const Node*> items;
  for (const Node& item : node.items) {
    DEME_ASSIGN_OR_RETURN(const KeyPath inner, Resolve(key, item.key, item.place));
    if (const auto [first, is_new] = items.emplace(inner, &item); !is_new) {
      return item.place.Error(inner.text(), GivenTwice(first->second->place.line));
    }
  }
  Node canonical = Node::Mapping();
  for (const auto& [inner, item] : items) {
    DEME_ASSIGN_OR_RETURN(Node value, ReadAny(inner, *item, changes));
    canonical.Add(inner.text().substr(key.steps().empty() ? 0 : key.text().size() + 1),
                  std::move(value));
  }
  return canonical;
}

absl::StatusOr<Node> Binder::ReadSection(const KeyPath& key, const Node& node, Changes& changes) {
  changes.push_back({key, node.place, Change::Touch()});
  if (!Holds<v1::Terrain>(key) || !node.is_scalar()) return ReadKeys(key, node, changes);
  const bool is_file = absl::StrContains(node.text, '.');
  Node terrain = Node::Mapping();
  terrain.Add(is_file ? "file" : "kind", node);
  DEME_ASSIGN_OR_RETURN(Node canonical, ReadKeys(key, terrain, changes));
  return is_file ? canonical : Node::String(canonical.items[0].text);
}

absl::StatusOr<Node> Binder::ReadList(const KeyPath& key, const Node& node, Changes& changes) {
  if (ChangesParts(key, node)) return ReadKeys(key, node, changes);
  if (node.is_scalar() || node.is_mapping()) {
    changes.push_back({key, node.place, Change::Reset{1}});
    return ReadAny(key.Item(0), node, changes);
  }
  if (const size_t most = RulesOf(key.field()).max_items(); node.items.size() > most) {
    return node.place.Error(key.text(), absl::StrCat("may have at most ", most, " items"));
  }
  changes.push_back({key, node.place, Change::Reset{static_cast<int>(node.items.size())}});
  Node canonical = Node::List();
  for (const Node& item : node.items) {
    const KeyPath item_key = key.Item(static_cast<int>(canonical.items.size()));
    DEME_ASSIGN_OR_RETURN(Node value, ReadAny(item_key, item, changes));
    canonical.items.push_back(std::move(value));
  }
  return canonical;
}

absl::StatusOr<Node> Binder::ReadFile(const KeyPath& key, const Node& node, Changes& changes) {
  File file;
  // A terrain's file is written `{file: PATH}`, so people write the others that way too.
  const Node* name = node.is_mapping() && node.items.size() == 1 ? node.Find("file") : nullptr;
  if (name != nullptr && name->is_scalar()) {
    DEME_ASSIGN_OR_RETURN(file, LoadFile(key, *name));
  } else if (node.is_scalar() && !(Holds<v1::Body>(key) && IsDrawing(node.text))) {
    DEME_ASSIGN_OR_RETURN(file, LoadFile(key, node));
  } else {
    DEME_ASSIGN_OR_RETURN(file.message, FromNode(key, node, key.text()));
    DEME_ASSIGN_OR_RETURN(file.canonical, CanonicalFile(key, *file.message, node.Find("source")));
  }
  DEME_RETURN_IF_ERROR(Spend(file.canonical.Weight(), node.place));
  changes.push_back({key, node.place, std::move(file.message)});
  return std::move(file.canonical);
}

absl::StatusOr<Binder::File> Binder::LoadFile(const KeyPath& key, const Node& name) {
  const std::pair identity(key.field(), absl::StrCat(IsOverride(name.place), name.text));
  if (const auto known = files_.find(identity); known != files_.end()) return known->second;
  DEME_ASSIGN_OR_RETURN(const std::string bytes, Load(key, name));
  const absl::StatusOr<Change::File> message = FromBytes(key, bytes, Place::In(Excerpt(name.text)));
  if (!message.ok()) return name.place.Error(key.text(), MessageOf(message.status()));
  // A long path is noted by its end.
  const Node source{.kind = Node::Kind::kScalar,
                    .place = name.place,
                    .text = name.text.size() > kMaxTextBytes
                                ? name.text.substr(name.text.rfind('/') + 1)
                                : name.text};
  DEME_ASSIGN_OR_RETURN(Node canonical, CanonicalFile(key, **message, &source));
  return files_[identity] = {*message, std::move(canonical)};
}

absl::StatusOr<std::string> Binder::Load(const KeyPath& key, const Node& name) const {
  const FileLoader& load =
      IsOverride(name.place) ? loaders_.for_overrides : loaders_.for_experiment;
  if (!load) {
    return name.place.Error(
        key.text(), absl::StrCat("the file ", name.Describe(),
                                 " cannot be opened from here; give its content in its place"));
  }
  absl::StatusOr<std::string> bytes = load(name.text);
  if (!bytes.ok()) return name.place.Error(key.text(), MessageOf(bytes.status()));
  return bytes;
}

bool ChangesParts(const KeyPath& key, const Node& node) {
  if (!node.is_mapping()) return false;
  if (key.shape() == Shape::kMapping) return !IsHeadcounts(key.field());
  if (key.shape() != Shape::kList) return key.shape() == Shape::kSection;
  // Otherwise it stands for a list of one item.
  return !node.Find("kind") && !node.Find("file") && !node.Find("day");
}

std::string LabelOf(const Node& canonical) {
  if (canonical.is_null()) return "none";
  if (canonical.is_scalar()) return canonical.text;
  if (const Node* source = canonical.Find("source"); source != nullptr && source->is_string)
    return source->text;
  if (canonical.Find("physics_version") ||
      (canonical.Find("rows") && canonical.Find("rows")->is_list())) {
    CourseHash hash;
    hash.Add(CompactJson(canonical));
    return "inline-" + Hex(hash.bytes().substr(0, 4));
  }
  const bool is_body =
      canonical.is_list() && !canonical.items.empty() && canonical.items[0].is_list();
  std::vector<std::string> parts;
  for (const Node& item : canonical.items) {
    std::string& part = parts.emplace_back(canonical.is_mapping() ? item.key + ": " : "");
    if (!is_body) part += LabelOf(item);
    for (size_t i = 0; is_body && i < item.items.size(); ++i) part += item.items[i].text;
  }
  if (is_body) return absl::StrJoin(parts, "|");
  return absl::StrCat(canonical.is_list() ? "[" : "{", absl::StrJoin(parts, ", "),
                      canonical.is_list() ? "]" : "}");
}

}  // namespace deme::input
