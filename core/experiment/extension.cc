#include "core/experiment/extension.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/refusal.h"
#include "core/experiment/budget.h"
#include "core/experiment/canonical.h"
#include "core/experiment/design.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/experiment/value.h"

namespace deme {
namespace {

using input::Node;

absl::StatusOr<int64_t> WithinBounds(int64_t count, const std::string& key) {
  DEME_ASSIGN_OR_RETURN(const input::Value value,
                        input::ReadValue(Node::Literal(std::to_string(count)),
                                         input::KeyPath::Known(key).field(), key));
  return static_cast<int64_t>(std::get<uint64_t>(value));
}

absl::Status Shrinks(const std::string& key, const std::string& subject, int64_t from, int64_t to) {
  return ToStatus(
      {.key = key,
       .cause = absl::StrCat(subject, " has ", from, " already, so it cannot continue with ", to)});
}

absl::Status RaiseReplicates(const Design& design, const Extension& extension,
                             v1::Experiment& experiment) {
  DEME_ASSIGN_OR_RETURN(const uint32_t count, WithinBounds(*extension.replicates, "replicates"));
  if (extension.conditions.empty()) {
    if (count < experiment.replicates())
      return Shrinks("replicates", "the experiment", experiment.replicates(), count);
    experiment.set_replicates(count);
    for (v1::NamedCondition& condition : *experiment.mutable_conditions()) {
      if (condition.has_replicates())
        condition.set_replicates(std::max(count, condition.replicates()));
    }
    for (auto& entry : *experiment.mutable_condition_replicates())
      entry.set_value(std::max(count, entry.value()));
    return absl::OkStatus();
  }
  std::map<std::string, uint32_t> counts;
  for (const auto& entry : experiment.condition_replicates()) counts[entry.name()] = entry.value();
  for (const int64_t condition : extension.conditions) {
    DEME_RETURN_IF_ERROR(design.SharedSettings(condition).status());
    if (count < design.Replicates(condition)) {
      return Shrinks("replicates", absl::StrCat("condition ", condition),
                     design.Replicates(condition), count);
    }
    counts[std::to_string(condition)] = count;
  }
  experiment.clear_condition_replicates();
  for (const auto& [name, value] : counts) {
    auto& entry = *experiment.add_condition_replicates();
    entry.set_name(name);
    entry.set_value(value);
  }
  return absl::OkStatus();
}

// A new value for a key that all conditions share.
absl::StatusOr<int64_t> SharedCount(const Design& design, const std::string& key, int64_t count) {
  if (!design.Varies(key)) return WithinBounds(count, key);
  return ToStatus({.key = key, .cause = "differs between conditions, so it cannot be extended"});
}

absl::Status RaiseLength(const Design& design, const Extension& extension,
                         v1::Experiment& experiment) {
  const Model& model = design.model();
  const std::string key = LengthKey(model);
  if (key.empty()) return ToStatus({.key = model.name, .cause = "its runs cannot be made longer"});
  for (const std::string& name : extension.length_names) {
    if (name == model.schema.length_key()) continue;
    return Refusal("this ", model.name, " has ", model.schema.length_key(), ", not ", name);
  }
  DEME_ASSIGN_OR_RETURN(const int64_t step, SharedCount(design, key, *extension.last_step));
  SetLength(step, experiment);
  return absl::OkStatus();
}

absl::Status RaiseBudget(const Design& design, int64_t wanted, v1::Experiment& experiment) {
  const std::string key = BudgetKey(design.model());
  if (key.empty()) return ToStatus({.key = design.model().name, .cause = "has no max_steps"});
  DEME_ASSIGN_OR_RETURN(const int64_t budget, SharedCount(design, key, wanted));
  SetBudget(budget, experiment);
  return absl::OkStatus();
}

void RemoveNotes(const std::string& key, std::string& json) {
  json = input::CompactJson(
      input::WithoutNotes(input::KeyPath::Known(key), *input::ParseJson(json, {})));
}

// Without the keys that may differ in an experiment that continues it.
Node FixedKeys(const Design& design) {
  v1::Experiment experiment = design.experiment();
  experiment.clear_replicates();
  experiment.clear_condition_replicates();
  SetLength(0, experiment);
  SetBudget(0, experiment);
  for (v1::NamedCondition& condition : *experiment.mutable_conditions()) {
    condition.clear_name();
    condition.clear_replicates();
    for (v1::Setting& setting : *condition.mutable_settings())
      RemoveNotes(setting.key(), *setting.mutable_value());
  }
  for (v1::Axis& axis : *experiment.mutable_sweep()) {
    for (std::string& value : *axis.mutable_values()) RemoveNotes(axis.key(), value);
  }
  return input::WithoutNotes({}, input::ExperimentNode(experiment, input::Defaults::kWrite));
}

std::vector<std::string> KeysThatCanGrow(const Design& design) {
  std::vector<std::string> keys = {"replicates", "condition_replicates"};
  const v1::Experiment& experiment = design.experiment();
  if (experiment.has_stop_when()) return keys;
  const std::string length = LengthKey(design.model());
  if (!length.empty() && !design.Varies(length) && !IsLengthOpen(experiment))
    keys.push_back(length);
  const std::string budget = BudgetKey(design.model());
  if (BudgetOf(BaseSettings(experiment)) > 0 && !design.Varies(budget)) keys.push_back(budget);
  return keys;
}

absl::Status CheckSame(const Node& stored, const Node& wanted, const std::string& key) {
  if (stored.is_mapping() && wanted.is_mapping()) {
    std::map<std::string, std::pair<const Node*, const Node*>> pairs;
    for (const Node& item : stored.items) pairs[item.key].first = &item;
    for (const Node& item : wanted.items) pairs[item.key].second = &item;
    const Node nothing;
    for (const auto& [name, pair] : pairs) {
      DEME_RETURN_IF_ERROR(CheckSame(pair.first ? *pair.first : nothing,
                                     pair.second ? *pair.second : nothing,
                                     input::JoinKey(key, name)));
    }
    return absl::OkStatus();
  }
  if (stored.is_list() && wanted.is_list() && stored.items.size() == wanted.items.size()) {
    for (size_t i = 0; i < stored.items.size(); ++i) {
      DEME_RETURN_IF_ERROR(CheckSame(stored.items[i], wanted.items[i], absl::StrCat(key, ".", i)));
    }
    return absl::OkStatus();
  }
  if (input::CompactJson(stored) == input::CompactJson(wanted)) return absl::OkStatus();
  const auto show = [](const Node& node) {
    return node.is_null() ? "absent" : input::Excerpt(input::CompactJson(node));
  };
  return ToStatus(
      {.key = key, .cause = absl::StrCat("was ", show(stored), " and is now ", show(wanted))});
}

absl::Status CheckReplicates(const Design& stored, const Design& wanted) {
  const auto check = [&](int64_t condition) {
    if (wanted.Replicates(condition) >= stored.Replicates(condition)) return absl::OkStatus();
    return Shrinks("replicates", absl::StrCat("condition ", condition),
                   stored.Replicates(condition), wanted.Replicates(condition));
  };
  std::set<int64_t> singled_out;
  for (const Design* design : {&stored, &wanted}) {
    for (const auto& entry : design->experiment().condition_replicates()) {
      singled_out.insert(std::stoll(entry.name()));
    }
  }
  for (const int64_t condition : singled_out) DEME_RETURN_IF_ERROR(check(condition));
  // All other combinations of one listed condition have the same count, so one stands for them.
  const int64_t combinations =
      stored.conditions() / std::max(1, stored.experiment().conditions_size());
  for (int64_t first = 0; first < stored.conditions(); first += combinations) {
    int64_t condition = first;
    while (singled_out.contains(condition) && condition + 1 < first + combinations) ++condition;
    DEME_RETURN_IF_ERROR(check(condition));
  }
  return absl::OkStatus();
}

absl::Status CheckGrows(const Design& stored, const std::string& key, int64_t from, int64_t to) {
  if (to < from) return Shrinks(key, "the experiment", from, to);
  if (to == from || !stored.experiment().has_stop_when()) return absl::OkStatus();
  return ToStatus(
      {.key = key,
       .cause = "cannot grow under `stop_when`, whose decisions were about the old last step"});
}

absl::Status CheckBudget(const Design& stored, const Design& wanted) {
  const std::string key = BudgetKey(stored.model());
  const int64_t from = BudgetOf(BaseSettings(stored.experiment()));
  const int64_t to = BudgetOf(BaseSettings(wanted.experiment()));
  if ((from == 0) == (to == 0)) return CheckGrows(stored, key, from, to);
  return ToStatus({.key = key,
                   .cause = from == 0 ? "the experiment has none, so it cannot continue with one"
                                      : absl::StrCat("the experiment has ", from,
                                                     ", so it cannot continue without")});
}

absl::Status CheckLength(const Design& stored, const Design& wanted) {
  const std::string key = LengthKey(stored.model());
  if (key.empty()) return absl::OkStatus();
  if (IsLengthOpen(stored.experiment())) {
    if (IsLengthOpen(wanted.experiment())) return absl::OkStatus();
    return ToStatus(
        {.key = key, .cause = "has no limit in this experiment; raise max_steps instead"});
  }
  v1::Model longer = BaseSettings(wanted.experiment());
  // Conditions without a budget have the default.
  if (IsLengthOpen(wanted.experiment()) && !wanted.Varies(BudgetKey(wanted.model())))
    input::FillOpenLength(longer);
  return CheckGrows(stored, key, LengthOf(BaseSettings(stored.experiment())), LengthOf(longer));
}

}  // namespace

absl::StatusOr<v1::Experiment> Extended(const v1::Experiment& experiment,
                                        const Extension& extension) {
  DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(experiment));
  v1::Experiment larger = design.experiment();
  if (extension.replicates) {
    DEME_RETURN_IF_ERROR(RaiseReplicates(design, extension, larger));
  } else if (!extension.conditions.empty()) {
    return Refusal("single conditions can only get more replicates; say how many");
  } else if (!extension.last_step && !extension.budget) {
    return Refusal("say how far to extend " + input::ListOf(KeysThatCanGrow(design), "or"));
  }
  if (extension.last_step) DEME_RETURN_IF_ERROR(RaiseLength(design, extension, larger));
  if (extension.budget) DEME_RETURN_IF_ERROR(RaiseBudget(design, *extension.budget, larger));
  DEME_ASSIGN_OR_RETURN(const Design extended, Design::Create(larger));
  DEME_RETURN_IF_ERROR(CheckContinues(design.experiment(), extended.experiment()));
  return extended.experiment();
}

absl::Status CheckContinues(const v1::Experiment& stored, const v1::Experiment& wanted) {
  DEME_ASSIGN_OR_RETURN(const Design before, Design::Create(stored));
  DEME_ASSIGN_OR_RETURN(const Design after, Design::Create(wanted));
  if (const absl::Status same = CheckSame(FixedKeys(before), FixedKeys(after), ""); !same.ok()) {
    Fault fault = FaultOf(same);
    absl::StrAppend(&fault.cause, "; to continue results, only ",
                    input::ListOf(KeysThatCanGrow(before)), " can grow");
    return ToStatus(fault);
  }
  DEME_RETURN_IF_ERROR(CheckBudget(before, after));
  DEME_RETURN_IF_ERROR(CheckLength(before, after));
  return CheckReplicates(before, after);
}

}  // namespace deme
