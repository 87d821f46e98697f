#include "core/experiment/binder.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/unknown_key.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

bool IsOptional(const KeyPath& key) {
  return !key.steps().empty() && SchemaOf(key.field()).IsOptional(key.field());
}

// Null unless the node could name one. Where a key is itself named `file`, people learn to write
// `{file: PATH}`.
const Node* NameOfFile(const Node& node) {
  const Node* name = node.is_mapping() && node.items.size() == 1 ? node.Find("file") : &node;
  return name != nullptr && name->is_scalar() ? name : nullptr;
}

absl::StatusOr<Node> CanonicalFile(const KeyPath& key, const Message& message, const Node* source) {
  Node node = FormOf(key.field())->Write(message);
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

// The top of a file is in no model's section, so only its other keys tell what a slip was for.
absl::Status CheckTopKeys(const Node& root) {
  const auto typed = [](const Node& item) {
    return item.key.substr(0, item.key.find_first_of(".["));
  };
  const auto first_part = [&](const Node& item) { return PlainName(typed(item)); };
  const Model* subject = nullptr;
  for (const Model* model : AllModels()) {
    if (!model->wraps_another && std::ranges::count(root.items, model->name, first_part) > 0)
      subject = model;
  }
  for (const Node& item : root.items) {
    const std::string name = first_part(item);
    // `Below` says what is wrong with a key that is no word.
    if (name.empty() || absl::StrContains(item.key, ':') || item.key.size() > kMaxTextBytes) break;
    if (FindKey(v1::Experiment::descriptor(), name) != nullptr) continue;
    return item.place.Error(Excerpt(typed(item)), UnknownKey(name, KeyPath(), subject));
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
  for (const Model* model : AllModels()) {
    DEME_RETURN_IF_ERROR(model->schema.CheckTogether(bound.changes));
  }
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
      if (const MappingRules& rules = RulesOfMapping(key.field()); rules.is_counts) {
        if (node.is_null()) {
          const std::string& name = rules.first_names.empty() ? rules.noun : rules.first_names[0];
          return node.place.Error(key.text(), "expected counts, such as {" + name + ": 25}");
        }
        changes.push_back({key, node.place, Change::Reset()});
      } else {
        changes.push_back({key, node.place, Change::Touch()});
      }
      return ReadKeys(key, node, changes);
    case Shape::kFile:
      return ReadFile(key, node, changes);
    case Shape::kDesign:
      if (key.field()->message_type() == v1::Sample::Factor::descriptor())
        changes.push_back(
            {KeyPath::Known(NameOf(key.steps()[0].field)), node.place, Change::Touch()});
      design_entries_.push_back({key, node});
      return Node();
    case Shape::kValue:
      break;
  }
  if (const auto beside = SchemaOf(key.field()).ImpliedKey(key.field(), node.text);
      beside && node.is_scalar()) {
    const std::string section = key.text().substr(0, key.text().rfind('.'));
    return ReadAny(KeyPath::Known(JoinKey(section, *beside)), node, changes);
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
  if (key.steps().empty()) DEME_RETURN_IF_ERROR(CheckTopKeys(node));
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
  if (key.steps().empty()) return ReadKeys(key, node, changes);
  if (const Node* name = NameOfFile(node); name != nullptr) {
    if (const auto find = SchemaOf(key.field()).FinderOf(key.field())) {
      DEME_ASSIGN_OR_RETURN(const std::string bytes, Load(key, *name));
      DEME_ASSIGN_OR_RETURN(const Node document, ParseDocument(bytes, Place::InNamed(name->text)));
      if (document.is_null()) return name->place.Error(key.text(), name->Describe() + " is empty");
      DEME_ASSIGN_OR_RETURN(const Node section, find(document));
      return ReadKeys(key, section, changes);
    }
  }
  if (!node.is_scalar()) return ReadKeys(key, node, changes);
  const std::optional<std::string> implied =
      SchemaOf(key.field()).ImpliedKey(key.field(), node.text);
  if (!implied) return ReadKeys(key, node, changes);
  Node section = Node::Mapping();
  section.Add(*implied, node);
  DEME_ASSIGN_OR_RETURN(Node canonical, ReadKeys(key, section, changes));
  if (!canonical.items[0].is_scalar()) return canonical;
  return Node::String(canonical.items[0].text);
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
  const bool is_several = node.is_list() && FormOf(key.field())->TakesSeveral();
  DEME_ASSIGN_OR_RETURN(File file, is_several ? JoinFiles(key, node) : FileOf(key, node));
  changes.push_back({key, node.place, std::move(file.message)});
  return std::move(file.canonical);
}

absl::StatusOr<Binder::File> Binder::JoinFiles(const KeyPath& key, const Node& list) {
  if (list.items.empty()) return list.place.Error(key.text(), "the list is empty");
  std::vector<Change::File> messages;
  std::string names;
  for (const Node& item : list.items) {
    DEME_ASSIGN_OR_RETURN(File file, FileOf(key, item));
    if (list.items.size() == 1) return file;
    messages.push_back(std::move(file.message));
    const Node* name = file.canonical.Find("source");
    absl::StrAppend(&names, names.empty() ? "" : " + ", name == nullptr ? "inline" : name->text);
  }
  const Change::File joined = FormOf(key.field())->Join(messages);
  const Node source = Node::String(names);
  DEME_ASSIGN_OR_RETURN(
      Node canonical,
      CanonicalFile(key, *joined, names.size() > kMaxTextBytes ? nullptr : &source));
  return File{joined, std::move(canonical)};
}

absl::StatusOr<Binder::File> Binder::FileOf(const KeyPath& key, const Node& node) {
  File file;
  const FileForm& form = *FormOf(key.field());
  const Node* name = NameOfFile(node);
  if (name != nullptr && (name != &node || !form.IsContent(node.text))) {
    DEME_ASSIGN_OR_RETURN(file, LoadFile(key, *name));
  } else {
    DEME_ASSIGN_OR_RETURN(file.message, form.Read(node, key.text()));
    DEME_ASSIGN_OR_RETURN(file.canonical, CanonicalFile(key, *file.message, node.Find("source")));
  }
  DEME_RETURN_IF_ERROR(Spend(file.canonical.Weight(), node.place));
  return file;
}

absl::StatusOr<Binder::File> Binder::LoadFile(const KeyPath& key, const Node& name) {
  const std::pair identity(key.field(), absl::StrCat(IsOverride(name.place), name.text));
  if (const auto known = files_.find(identity); known != files_.end()) return known->second;
  DEME_ASSIGN_OR_RETURN(const std::string bytes, Load(key, name));
  const absl::StatusOr<Change::File> message =
      FormOf(key.field())->ReadBytes(bytes, Place::InNamed(name.text));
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
  if (key.shape() == Shape::kMapping) return !RulesOfMapping(key.field()).is_counts;
  if (key.shape() != Shape::kList) return key.shape() == Shape::kSection;
  // With an item's first key or its file, it stands for a list of one item.
  return std::ranges::none_of(KeysOf(key.field()->message_type()), [&](const Field* field) {
    return (field->index() == 0 || ShapeOf(field) == Shape::kFile) && node.Find(NameOf(field));
  });
}

}  // namespace deme::input
