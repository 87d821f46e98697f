#include "core/experiment/design_parts.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/match.h"
#include "core/experiment/budget.h"
#include "core/experiment/canonical.h"
#include "core/experiment/factor_scale.h"
#include "core/experiment/settings.h"

namespace deme {
namespace input {

Setting NumberSetting(const KeyPath& key, const Place& place, const Value& number) {
  return {key, place, LabelOf(key, ValueNode(number, key.field())), {{key, place, number}}};
}

bool IsOfSearch(const KeyPath& key) {
  return key.steps()[0].field->message_type() == v1::Optimize::descriptor();
}

absl::Status ApplyAll(std::span<const Setting> settings, v1::Model& model) {
  Message& own = MutableSettingsIn(model);
  for (const Setting& setting : settings) {
    for (const Change& change : setting.changes) {
      DEME_RETURN_IF_ERROR(Apply(change, IsOfSearch(change.key) ? *model.mutable_optimize() : own));
    }
  }
  return absl::OkStatus();
}

Setting Axis::At(int64_t index) const {
  if (!range) return values[index];
  const Decimal number = *Decimal::Parse(range->At(index));
  return NumberSetting(key, place,
                       IsWholeNumber(key.field())
                           ? Value(*number.ToWhole())
                           : NumberValue(*number.ToDouble(), is_whole, key.field()));
}

Place Places::Nearest(std::string key) const {
  while (!key.empty() && !Has(key)) {
    const size_t dot = key.rfind('.');
    key.erase(dot == std::string::npos ? 0 : dot);
  }
  return Has(key) ? places_.at(key) : Place();
}

absl::Status Places::Error(const std::string& key, const std::string& cause) const {
  return Nearest(key).Error(key, cause);
}

absl::Status Places::RuleError(const std::string& key, const std::string& cause) const {
  const std::string section = key.substr(0, key.rfind('.') + 1);
  for (auto given = places_.lower_bound(section);
       !Has(key) && given != places_.end() && given->first.starts_with(section); ++given) {
    if (absl::StrContains(cause, given->first.substr(section.size()))) {
      return given->second.Error(key, cause);
    }
  }
  return Error(key, cause);
}

}  // namespace input

int64_t Design::Parts::ListedReplicates(int64_t condition) const {
  if (listed.empty()) return experiment.replicates();
  const v1::NamedCondition& named =
      experiment.conditions(static_cast<int>(condition / combinations));
  return named.has_replicates() ? named.replicates() : experiment.replicates();
}

std::vector<double> Design::SamplePoint(int64_t condition) const {
  std::vector<double> point = parts_->plan->Point(condition % parts_->plan->points());
  for (int i = 0; i < std::ssize(point); ++i) {
    const v1::Sample::Factor& range = experiment().sample().factors(i);
    if (!parts_->factors[i].is_whole) continue;
    const double whole = ValueInRange(point[i], range, /*is_whole=*/true);
    point[i] = PlaceInRange(whole, range);
  }
  return point;
}

std::vector<input::Setting> Design::Parts::SettingsOf(int64_t condition) const {
  std::vector<input::Setting> settings;
  if (!listed.empty()) settings = listed[condition / combinations];
  int64_t rest = condition % combinations;
  if (plan) {
    const std::vector<double> point = plan->Point(rest % plan->points());
    rest /= plan->points();
    for (int i = 0; i < std::ssize(factors); ++i) {
      const input::Factor& factor = factors[i];
      const double number = ValueInRange(point[i], experiment.sample().factors(i), factor.is_whole);
      if (!factor.choices.empty()) {
        settings.push_back(factor.choices[static_cast<size_t>(number)]);
        continue;
      }
      settings.push_back(
          input::NumberSetting(factor.key, factor.place,
                               input::NumberValue(number, factor.is_whole, factor.key.field())));
    }
  }
  for (const input::Axis& axis : std::views::reverse(axes)) {
    settings.push_back(axis.At(rest % axis.size()));
    rest /= axis.size();
  }
  std::ranges::sort(settings, std::less(), &input::Setting::key);
  return settings;
}

absl::StatusOr<std::shared_ptr<const v1::Model>> Design::Parts::Built(int64_t condition) const {
  return pool->Lend(condition, [&](v1::Model& settings) {
    // Copying the model's own message keeps the memory of its parts.
    if (settings.has_version()) {
      MutableSettingsIn(settings).CopyFrom(SettingsIn(base));
      if (settings.has_optimize()) *settings.mutable_optimize() = base.optimize();
    } else {
      settings = base;
    }
    DEME_RETURN_IF_ERROR(input::ApplyAll(SettingsOf(condition), settings));
    input::FillOpenLength(settings);
    return absl::OkStatus();
  });
}

}  // namespace deme
