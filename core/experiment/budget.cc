#include "core/experiment/budget.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/experiment/design_parts.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"

namespace deme {
namespace {

using input::Field;
using input::Message;
using input::Setting;

constexpr char kBudgetName[] = "max_steps";
// Of all runs together. It leaves room to add and subtract progress.
constexpr int64_t kMostProgress = int64_t{1} << 61;

// Both are null if there is none.
const Field* BudgetFieldOf(const Model& model) {
  return model.settings_type->FindFieldByName(kBudgetName);
}
const Field* LengthFieldOf(const Model& model) {
  return model.settings_type->FindFieldByName(model.schema.length_key());
}

bool HasKey(const Message& settings, const Field* field) {
  return field != nullptr && settings.GetReflection()->HasField(settings, field);
}

int64_t WholeIn(const input::Value& value) {
  return static_cast<int64_t>(std::get<uint64_t>(value));
}

bool MayHaveBudget(const v1::Experiment& experiment) {
  const Model& subject = SubjectOf(experiment);
  const std::string key = BudgetKey(subject);
  const auto sets_it = [&](const v1::NamedCondition& condition) {
    return std::ranges::count(condition.settings(), key, &v1::Setting::key) > 0;
  };
  return !key.empty() && (HasKey(SettingsIn(experiment), BudgetFieldOf(subject)) ||
                          std::ranges::count(experiment.sweep(), key, &v1::Axis::key) > 0 ||
                          std::ranges::any_of(experiment.conditions(), sets_it));
}

// What a setting makes of a count. `none` is 0.
int64_t CountIn(const Setting& setting) {
  const auto* value = std::get_if<input::Value>(&setting.changes[0].edit);
  return value == nullptr ? 0 : WholeIn(*value);
}

// The values of one count over the combinations of a listed condition, without visiting them all.
class CountedKey {
 public:
  CountedKey(const Design::Parts& parts, std::string key, int64_t base)
      : key_(std::move(key)), base_(base), combinations_(parts.combinations) {
    const auto axis = std::ranges::find_if(
        parts.axes, [&](const input::Axis& one) { return one.key.text() == key_; });
    if (axis == parts.axes.end()) return;
    Totals& swept = swept_.emplace(Totals{});
    const __int128_t repeats = combinations_ / axis->size();
    if (axis->range) {
      const __int128_t ends = CountIn(axis->At(0)) + CountIn(axis->At(axis->size() - 1));
      swept.sum = ends * axis->size() / 2 * repeats;
    }
    for (const Setting& setting : axis->values) {
      swept.sum += CountIn(setting) * repeats;
      if (CountIn(setting) == 0) swept.zeros += repeats;
    }
  }

  struct Totals {
    __int128_t sum = 0;
    __int128_t zeros = 0;
  };

  int64_t In(const std::vector<Setting>& settings) const {
    const auto setting =
        std::ranges::find_if(settings, [&](const Setting& one) { return one.key.text() == key_; });
    return setting == settings.end() ? base_ : CountIn(*setting);
  }

  Totals Over(const std::vector<Setting>& listed) const {
    const int64_t count = In(listed);
    return swept_.value_or(
        Totals{__int128_t{count} * combinations_, count == 0 ? combinations_ : 0});
  }

 private:
  std::string key_;
  int64_t base_;
  int64_t combinations_;
  std::optional<Totals> swept_;
};

}  // namespace

std::string BudgetKey(const Model& model) {
  return BudgetFieldOf(model) == nullptr ? "" : absl::StrCat(model.name, ".", kBudgetName);
}

int64_t BudgetOf(const v1::Model& settings) {
  const Field* budget = BudgetFieldOf(ModelOf(settings));
  return budget == nullptr ? 0 : WholeIn(input::GetValue(SettingsIn(settings), budget));
}

void SetBudget(int64_t budget, v1::Experiment& experiment) {
  const Field* field = BudgetFieldOf(ModelOf(experiment));
  if (field == nullptr) return;
  Message& own = MutableSettingsIn(experiment);
  own.GetReflection()->ClearField(&own, field);
  if (budget > 0) input::SetValue(own, field, static_cast<uint64_t>(budget));
}

bool IsLengthOpen(const v1::Experiment& experiment) {
  const Model& model = ModelOf(experiment);
  return BudgetFieldOf(model) != nullptr && !HasKey(SettingsIn(experiment), LengthFieldOf(model));
}

namespace input {

void OpenLength(Design::Parts& parts) {
  const Model& subject = SubjectOf(parts.experiment);
  if (!MayHaveBudget(parts.experiment) || parts.places.Has(LengthKey(subject))) return;
  for (Message* own : {&MutableSettingsIn(parts.experiment), &MutableSettingsIn(parts.base)})
    own->GetReflection()->ClearField(own, LengthFieldOf(subject));
}

void FillOpenLength(v1::Model& settings) {
  const Model& subject = SubjectOf(settings);
  if (!HasKey(SettingsIn(settings), BudgetFieldOf(subject))) return;
  const Field* length = LengthFieldOf(subject);
  if (HasKey(SettingsIn(settings), length)) return;
  SetValue(MutableSettingsIn(settings), length, static_cast<uint64_t>(RulesOf(length).max()));
}

void KeepGivenLength(const v1::Experiment& experiment, Node& written) {
  const Model& subject = SubjectOf(experiment);
  const Message& own = SettingsIn(experiment);
  if (!MayHaveBudget(experiment) || !HasKey(own, LengthFieldOf(subject))) return;
  Node& section = *std::ranges::find(written.items, subject.name, &Node::key);
  const std::string& key = subject.schema.length_key();
  if (section.Find(key) == nullptr)
    section.Add(key, Node::Whole(WholeIn(GetValue(own, LengthFieldOf(subject)))));
}

absl::Status CountProgress(Design::Parts& parts) {
  const std::string length_key = LengthKey(*parts.model);
  const std::string budget_key = BudgetKey(*parts.model);
  for (const Factor& factor : parts.factors) {
    // The sum would take a visit to every point.
    if (factor.key.text() != length_key && factor.key.text() != budget_key) continue;
    return factor.place.Error(factor.key.text(), "cannot be sampled; sweep it instead");
  }
  const CountedKey lengths(parts, length_key, LengthOf(parts.base));
  const CountedKey budgets(parts, budget_key, BudgetOf(parts.base));
  const std::vector<Setting> unlisted;
  __int128_t total = 0;
  bool counts_steps = IsLengthOpen(parts.experiment);
  for (int64_t first = 0; first < parts.conditions; first += parts.combinations) {
    const auto& listed = parts.listed.empty() ? unlisted : parts.listed[first / parts.combinations];
    const auto [sum, unbudgeted] = budgets.Over(listed);
    counts_steps &= unbudgeted == 0;
    total += parts.ListedReplicates(first) *
             (sum + lengths.Over(listed).sum * unbudgeted / parts.combinations);
  }
  for (const auto& [condition, replicates] : parts.replicates_by_condition) {
    const std::vector<Setting> settings = parts.SettingsOf(condition);
    total += __int128_t{replicates - parts.ListedReplicates(condition)} *
             RunLength{lengths.In(settings), budgets.In(settings)}.WholeProgress();
  }
  if (total > kMostProgress) {
    return parts.places.Error(budget_key, "the runs together may have at most 2e18 steps");
  }
  parts.total_progress = static_cast<int64_t>(total);
  const bool has_budget = !budget_key.empty() && MayHaveBudget(parts.experiment);
  // A run may otherwise end short of its budget, or have none.
  parts.progress_unit =
      has_budget ? (counts_steps ? "steps" : "parts") : parts.model->schema.length_key();
  return absl::OkStatus();
}

}  // namespace input
}  // namespace deme
