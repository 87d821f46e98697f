#include "core/experiment/design_reader.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/experiment/canonical.h"
#include "core/experiment/conditions_table.h"
#include "core/experiment/factor_choices.h"
#include "core/experiment/factor_reader.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

// The field that the first part of `typed` names in an experiment, or null.
const Field* TopField(const std::string& typed) {
  return FindKey(v1::Experiment::descriptor(), PlainName(typed.substr(0, typed.find('.'))));
}

bool TakesNumbers(const KeyPath& key) {
  return key.shape() == Shape::kValue && (IsNumber(key.field()) || HoldsAnyValue(key.field()));
}

// The keys of `optimize` that tables' columns do not depend on may differ between conditions too.
absl::StatusOr<KeyPath> SearchKey(const std::string& typed, const Place& place) {
  DEME_ASSIGN_OR_RETURN(KeyPath key, KeyPath().Below(typed, place));
  if (key.shape() == Shape::kValue && RulesOf(key.field()).form() != v1::Key::NAMES) return key;
  return place.Error(key.text(),
                     "cannot differ between conditions; a key such as `optimize.algorithm` can");
}

class DesignReader {
 public:
  DesignReader(Binder& binder, const std::vector<KeyPath>& overridden, Design::Parts& parts)
      : binder_(binder),
        overridden_(overridden),
        parts_(parts),
        model_(KeyPath::Known(SubjectOf(parts.experiment).name)) {}

  absl::Status Read() {
    DEME_RETURN_IF_ERROR(ReadConditions());
    DEME_ASSIGN_OR_RETURN(const Varied axes, Gather(KeyPath::Known("sweep")));
    for (const auto& [text, axis] : axes) DEME_RETURN_IF_ERROR(ReadAxis(axis.key, *axis.node));
    v1::Experiment& experiment = parts_.experiment;
    if (experiment.has_sample()) {
      DEME_RETURN_IF_ERROR(
          ReadFactors("sample", *experiment.mutable_sample()->mutable_factors(), parts_.factors));
    }
    if (!experiment.has_optimize()) return absl::OkStatus();
    return ReadFactors("optimize", *experiment.mutable_optimize()->mutable_factors(),
                       parts_.searched);
  }

 private:
  struct Leaf {
    KeyPath key;
    const Node* node;
  };
  // In alphabetical order, so that the order of keys in the file means nothing.
  using Varied = std::map<std::string, Leaf>;
  using Descends = bool (*)(const KeyPath&, const Node&);

  absl::StatusOr<KeyPath> ModelKeyOf(const std::string& typed, const Place& place) {
    if (const auto known = model_keys_.find(typed); known != model_keys_.end())
      return known->second;
    DEME_ASSIGN_OR_RETURN(KeyPath key, ResolveModelKey(model_, typed, place));
    if (!key.IsWithin(model_) && !parts_.experiment.has_optimize()) {
      return place.Error(key.text(), "the experiment has no `optimize`");
    }
    return model_keys_[typed] = std::move(key);
  }

  // Makes nested keys dotted.
  absl::Status AddLeaves(const KeyPath& key, const Node& node, Descends descends, Varied& leaves) {
    if (descends(key, node)) {
      for (const Node& item : node.items) {
        DEME_ASSIGN_OR_RETURN(const KeyPath inner, binder_.Resolve(key, item.key, item.place));
        DEME_RETURN_IF_ERROR(AddLeaves(inner, item, descends, leaves));
      }
      return absl::OkStatus();
    }
    if (key == model_) return node.place.Error(key.text(), "name the keys within it that vary");
    if (IsOverride(node.place)) {
      leaves.erase(key.text());
    } else if (std::ranges::any_of(overridden_,
                                   [&](const KeyPath& held) { return key.IsWithin(held); })) {
      parts_.held.insert(key.text());
      return absl::OkStatus();
    }
    const auto [first, is_new] = leaves.emplace(key.text(), Leaf{key, &node});
    if (is_new) return absl::OkStatus();
    return node.place.Error(key.text(), GivenTwice(first->second.node->place.line));
  }

  // The model keys of a sweep, a sample or a search.
  absl::StatusOr<Varied> Gather(const KeyPath& design) {
    const Descends descends = [](const KeyPath& key, const Node& node) {
      return node.is_mapping() && key.shape() != Shape::kValue;
    };
    Varied leaves;
    for (const auto& [key, node] : binder_.design_entries()) {
      if (key.field() != design.field()) continue;
      parts_.places.Note(design, node.place);
      if (const std::string& typed = key.steps().back().name; !typed.empty()) {
        DEME_ASSIGN_OR_RETURN(const KeyPath inner, ModelKeyOf(typed, node.place));
        DEME_RETURN_IF_ERROR(AddLeaves(inner, node, descends, leaves));
        continue;
      }
      if (IsOverride(node.place)) leaves.clear();
      if (!node.is_mapping() && !MeansNone(node)) {
        return node.place.Error(design.text(), "expected model keys, but found " + node.Describe());
      }
      for (const Node& item : node.items) {
        DEME_ASSIGN_OR_RETURN(const KeyPath inner, ModelKeyOf(item.key, item.place));
        DEME_RETURN_IF_ERROR(AddLeaves(inner, item, descends, leaves));
      }
    }
    if (const size_t most = RulesOf(design.field()).max_items(); leaves.size() > most) {
      return parts_.places.Error(design.text(), absl::StrCat("may have at most ", most, " keys"));
    }
    return leaves;
  }

  absl::Status CheckChange(const Change& change) const {
    DEME_RETURN_IF_ERROR(CheckNames(change, parts_.experiment));
    if (IsOverride(change.place) || std::holds_alternative<Change::Touch>(change.edit))
      return absl::OkStatus();
    for (const KeyPath& held : overridden_) {
      if (!held.IsWithin(change.key)) continue;
      return change.place.Error(change.key.text(),
                                absl::StrCat("this would undo `--set ", held.text(),
                                             "`; set the whole of the varied key instead"));
    }
    return absl::OkStatus();
  }

  // Also gives the value as JSON.
  absl::StatusOr<Setting> ReadSetting(const KeyPath& key, const Node& node, std::string& json) {
    DEME_ASSIGN_OR_RETURN(Binder::Bound bound, binder_.Read(key, node));
    for (const Change& change : bound.changes) DEME_RETURN_IF_ERROR(CheckChange(change));
    json = CompactJson(bound.canonical);
    return Setting{key, node.place, LabelOf(key, bound.canonical), std::move(bound.changes)};
  }

  absl::Status ReadAxis(const KeyPath& key, const Node& node) {
    Axis& axis = parts_.axes.emplace_back(Axis{key, node.place});
    v1::Axis& stored = *parts_.experiment.add_sweep();
    stored.set_key(key.text());
    if (node.is_mapping()) return ReadRange(node, axis, *stored.mutable_range());
    if (node.items.empty() && !node.is_scalar()) {
      return node.place.Error(key.text(),
                              "expected a list of values, or a range with `from`, `to` and `step`");
    }
    return ReadValues(key, node, axis.values, *stored.mutable_values());
  }

  absl::Status ReadValues(const KeyPath& key, const Node& node, std::vector<Setting>& values,
                          google::protobuf::RepeatedPtrField<std::string>& stored) {
    std::set<std::string> seen;
    for (const Node& item : node.is_list() ? std::span(node.items) : std::span(&node, 1)) {
      if (item.text == "000")
        return item.place.Error(key.text(), "write thousands without a comma, as in 1000");
      DEME_ASSIGN_OR_RETURN(values.emplace_back(), ReadSetting(key, item, *stored.Add()));
      if (!seen.insert(*stored.rbegin()).second) {
        return item.place.Error(key.text(),
                                absl::StrCat("lists ", Quote(values.back().label), " twice"));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadRange(const Node& node, Axis& axis, v1::Axis::Range& stored) {
    const std::string& key = axis.key.text();
    if (!TakesNumbers(axis.key))
      return node.place.Error(key, "is not a number, so list its values");
    DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"from", "to", "step"}));
    const bool is_whole = IsWholeNumber(axis.key.field());
    const Node one = Node::Whole(1);
    const Node* step_node =
        node.Find("step") || !IsWholeAt(axis.key, parts_.experiment) ? node.Find("step") : &one;
    if (!node.Find("from") || !node.Find("to") || step_node == nullptr) {
      return node.place.Error(key, "a range needs `from`, `to` and `step`");
    }
    DEME_ASSIGN_OR_RETURN(const Decimal from, ReadDecimal(*node.Find("from"), key + ".from"));
    DEME_ASSIGN_OR_RETURN(const Decimal to, ReadDecimal(*node.Find("to"), key + ".to"));
    DEME_ASSIGN_OR_RETURN(const Decimal step, ReadDecimal(*step_node, key + ".step"));
    const Place& step_place = step_node == &one ? node.place : step_node->place;
    if (is_whole && !step.is_whole())
      return step_place.Error(key, "the step must be a whole number");
    const absl::StatusOr<DecimalRange> range = DecimalRange::Create(from, to, step);
    if (!range.ok()) return step_place.Error(key, MessageOf(range.status()));
    for (const auto& [name, index] :
         {std::pair("from", int64_t{0}), std::pair("to", range->size() - 1)}) {
      Node end = Node::Literal(range->At(index));
      end.place = node.Find(name)->place;
      std::string json;
      DEME_RETURN_IF_ERROR(ReadSetting(axis.key, end, json).status());
    }
    axis.range = *range;
    const bool has_default = ValueAt(axis.key, parts_.experiment).has_value();
    axis.is_whole = from.is_whole() && step.is_whole() &&
                    (!has_default || IsWholeAt(axis.key, parts_.experiment));
    stored.set_from(from.Text());
    stored.set_to(to.Text());
    stored.set_step(step.Text());
    return absl::OkStatus();
  }

  absl::Status ReadFactors(const std::string& section,
                           google::protobuf::RepeatedPtrField<v1::Sample::Factor>& stored,
                           std::vector<Factor>& factors) {
    DEME_ASSIGN_OR_RETURN(const Varied leaves, Gather(KeyPath::Known(section + ".factors")));
    const bool is_searched = section == "optimize";
    for (const auto& [text, leaf] : leaves) {
      const auto& [key, node] = leaf;
      if (key.shape() != Shape::kValue || (is_searched && !key.IsWithin(model_))) {
        return node->place.Error(
            text, "only the model's numbers and words can be factors; sweep this key instead");
      }
      v1::Sample::Factor& factor = *stored.Add();
      factor.set_name(text);
      if (const Node* choices = ChoicesIn(key, *node)) {
        DEME_RETURN_IF_ERROR(ReadValues(key, *choices,
                                        factors.emplace_back(Factor{key, node->place}).choices,
                                        *factor.mutable_choices()->mutable_values()));
        DEME_RETURN_IF_ERROR(CheckChoices(key, *node, factor));
        continue;
      }
      if (!TakesNumbers(key))
        return node->place.Error(text, "is not a number, so list its choices");
      DEME_RETURN_IF_ERROR(ReadFactorOptions(key, *node, is_searched, factor));
      DEME_RETURN_IF_ERROR(ReadEnds(key, *node, factor));
      // A search never uses a parameter's own value, so a 0 there must not confine it.
      const bool is_whole_unasked =
          is_searched ? IsWholeNumber(key.field()) : IsWholeAt(key, parts_.experiment);
      const bool is_whole = factor.has_whole() ? factor.whole() : is_whole_unasked;
      DEME_RETURN_IF_ERROR(CheckRange(*node, is_whole, factor));
      // A search's tasks have no design to ask.
      if (is_searched && is_whole) factor.set_whole(true);
      factors.push_back({key, node->place, is_whole});
    }
    return absl::OkStatus();
  }

  absl::Status ReadEnds(const KeyPath& key, const Node& node, v1::Sample::Factor& factor) {
    if (node.is_mapping() ? !node.Find("from") || !node.Find("to") : node.items.size() != 2) {
      return node.place.Error(key.text(), "expected `from` and `to`");
    }
    std::vector<double> ends;
    for (const char* name : {"from", "to"}) {
      const Node& end = node.is_list() ? node.items[ends.size()] : *node.Find(name);
      DEME_ASSIGN_OR_RETURN(const Decimal number, ReadDecimal(end, key.text()));
      std::string json;
      DEME_RETURN_IF_ERROR(ReadSetting(key, end, json).status());
      ends.push_back(*number.ToDouble() + 0.0);
      if (!IsWrittenWhole(end)) DEME_RETURN_IF_ERROR(MakeReal(key));
    }
    factor.set_from(ends[0]);
    factor.set_to(ends[1]);
    return absl::OkStatus();
  }

  // A stored factor does not say how its ends were written, so the key's own value has to.
  absl::Status MakeReal(const KeyPath& key) {
    if (!HoldsAnyValue(key.field()) || !IsWholeAt(key, parts_.experiment)) return absl::OkStatus();
    const Value whole = *ValueAt(key, parts_.experiment);
    const double number = *Decimal::Parse(std::get<std::string>(whole))->ToDouble();
    return Apply({key, {}, NumberValue(number, /*is_whole=*/false, key.field())},
                 parts_.experiment);
  }

  absl::Status ReadConditions() {
    const Entry* given = nullptr;
    for (const Entry& entry : binder_.design_entries()) {
      if (entry.key.field() != TopField("conditions")) continue;
      if (!entry.key.steps().back().name.empty()) {
        return entry.node.place.Error(entry.key.text(),
                                      "`conditions` can only be given as a whole");
      }
      given = &entry;
    }
    if (given == nullptr || MeansNone(given->node)) return absl::OkStatus();
    parts_.places.Note(given->key, given->node.place);
    if (!given->node.is_scalar()) return ReadConditionList(given->node);
    DEME_ASSIGN_OR_RETURN(const std::string bytes, binder_.Load(given->key, given->node));
    DEME_ASSIGN_OR_RETURN(const Node rows,
                          ReadConditionsTable(bytes, Place::InNamed(given->node.text), model_));
    return ReadConditionList(rows);
  }

  absl::Status ReadConditionList(const Node& list) {
    if (const size_t most = RulesOf(TopField("conditions")).max_items(); list.items.size() > most) {
      return list.place.Error("conditions", absl::StrCat("may have at most ", most, " items"));
    }
    std::vector<const Node*> items;
    for (const Node& item : list.items) items.push_back(&item);
    // In a mapping the keys are the names, and their order means nothing.
    if (list.is_mapping()) std::ranges::sort(items, std::less(), &Node::key);
    std::set<std::string> names;
    for (const Node* item : items) {
      v1::NamedCondition& stored = *parts_.experiment.add_conditions();
      if (list.is_mapping()) {
        DEME_RETURN_IF_ERROR(ReadName(
            {.kind = Node::Kind::kScalar, .place = item->place, .text = item->key}, stored));
      }
      DEME_RETURN_IF_ERROR(ReadCondition(*item, stored));
      if (stored.has_name() && !names.insert(stored.name()).second) {
        return item->place.Error("conditions",
                                 absl::StrCat("two conditions are named ", Quote(stored.name())));
      }
    }
    return absl::OkStatus();
  }

  static absl::Status ReadName(const Node& node, v1::NamedCondition& stored) {
    if (stored.has_name()) return node.place.Error("conditions", "this condition has two names");
    DEME_ASSIGN_OR_RETURN(const Value name, ReadValue(node, TopField("name"), "conditions.name"));
    stored.set_name(std::get<std::string>(name));
    return absl::OkStatus();
  }

  absl::Status ReadCondition(const Node& node, v1::NamedCondition& stored) {
    if (!node.is_mapping() && !node.is_null()) {
      return node.place.Error("conditions",
                              "expected a `name` and model keys, but found " + node.Describe());
    }
    Varied leaves;
    for (const Node& item : node.items) {
      const std::string name = PlainName(item.key);
      if (name == "name") {
        DEME_RETURN_IF_ERROR(ReadName(item, stored));
      } else if (name == "replicates") {
        if (stored.has_replicates())
          return item.place.Error("conditions.replicates", GivenTwice(0));
        DEME_ASSIGN_OR_RETURN(const Value count,
                              ReadValue(item, TopField("replicates"), "conditions.replicates"));
        stored.set_replicates(std::get<uint64_t>(count));
      } else {
        DEME_ASSIGN_OR_RETURN(const KeyPath key, ModelKeyOf(item.key, item.place));
        DEME_RETURN_IF_ERROR(AddLeaves(key, item, ChangesParts, leaves));
      }
    }
    parts_.listed_places.push_back(node.place);
    std::vector<Setting>& settings = parts_.listed.emplace_back();
    for (const auto& [text, leaf] : leaves) {
      v1::Setting& setting = *stored.add_settings();
      setting.set_key(text);
      DEME_ASSIGN_OR_RETURN(settings.emplace_back(),
                            ReadSetting(leaf.key, *leaf.node, *setting.mutable_value()));
    }
    return absl::OkStatus();
  }

  Binder& binder_;
  const std::vector<KeyPath>& overridden_;
  Design::Parts& parts_;
  KeyPath model_;
  std::map<std::string, KeyPath> model_keys_;
};

}  // namespace

absl::StatusOr<KeyPath> ResolveModelKey(const KeyPath& model, const std::string& typed,
                                        const Place& place) {
  const Field* top = TopField(typed);
  if (top == model.field()) return KeyPath().Below(typed, place);
  const std::string first = PlainName(typed.substr(0, typed.find('.')));
  if (FindKey(model.field()->message_type(), first) != nullptr) return model.Below(typed, place);
  if (top != nullptr && top->message_type() == v1::Optimize::descriptor())
    return SearchKey(typed, place);
  if (top == nullptr) {
    const bool is_slip = first != typed && !Nearest(first, {model.text()}).empty();
    return (is_slip ? KeyPath() : model).Below(typed, place);
  }
  return place.Error(Excerpt(typed), absl::StrCat("only keys within `", model.text(),
                                                  "` can differ between conditions"));
}

absl::Status CheckNames(const Change& change, const v1::Experiment& experiment) {
  for (const Step& step : change.key.steps()) {
    if (step.name.empty() || ShapeOf(step.field) != Shape::kMapping) continue;
    const absl::Status defined =
        SchemaOf(step.field).CheckDefined(step.field, step.name, SettingsIn(experiment));
    if (!defined.ok()) return change.place.Error(change.key.text(), MessageOf(defined));
  }
  return absl::OkStatus();
}

absl::Status ReadDesign(Binder& binder, const std::vector<KeyPath>& overridden,
                        Design::Parts& parts) {
  return DesignReader(binder, overridden, parts).Read();
}

}  // namespace deme::input
