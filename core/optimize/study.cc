#include "core/optimize/study.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/experiment/factor_choices.h"
#include "core/experiment/factor_scale.h"

namespace deme::optimize {
namespace {

using Method = search::RealSettings::Method;

// With more, learning every correlation takes longer than most searches last.
constexpr size_t kMostDimensionsOfFullForm = 100;

void AddGoals(const std::string& names, bool maximize, std::vector<Goal>& goals) {
  for (const absl::string_view name : absl::StrSplit(names, ',', absl::SkipWhitespace())) {
    goals.push_back({std::string(absl::StripAsciiWhitespace(name)), maximize});
  }
}

Method MethodOf(v1::Optimize::Algorithm algorithm) {
  if (algorithm == v1::Optimize::CMA_ES) return Method::kCmaEs;
  return algorithm == v1::Optimize::GA ? Method::kGa : Method::kNsga2;
}

uint32_t SizeOf(const v1::Sample::Factor& factor) { return std::max(factor.size(), 1U); }

}  // namespace

const std::string& Dimension::ChoiceAt(double number) const {
  static const std::string none;
  const bool is_choice = number >= 0 && number < static_cast<double>(choices.size());
  return is_choice ? choices[static_cast<size_t>(number)] : none;
}

Study::Study(const v1::Optimize& settings) : settings_(settings) {
  AddGoals(settings.minimize(), /*maximize=*/false, goals_);
  AddGoals(settings.maximize(), /*maximize=*/true, goals_);
  for (const v1::Sample::Factor& factor : settings.factors()) {
    search_.cells.insert(search_.cells.end(), SizeOf(factor),
                         factor.whole() || factor.has_choices() ? NarrowestCell(factor) : 0);
  }
  search_.method = MethodOf(settings.algorithm());
  search_.population = settings.has_population()
                           ? settings.population()
                           : UsualPopulation(search_.method, std::max<size_t>(dimensions(), 1));
  search_.objectives = goals_.size();
  search_.step_size = settings.step_size();
  search_.separable =
      settings.has_separable() ? settings.separable() : dimensions() > kMostDimensionsOfFullForm;
}

std::vector<Dimension> Study::Dimensions() const {
  std::vector<Dimension> dimensions;
  for (const v1::Sample::Factor& factor : settings_.factors()) {
    if (!factor.has_size()) dimensions.push_back({factor.name(), input::ChoiceLabels(factor)});
    for (uint32_t i = 0; i < factor.size(); ++i)
      dimensions.push_back({absl::StrCat(factor.name(), ".", i)});
  }
  return dimensions;
}

std::vector<double> Study::ValuesAt(const search::Point& point) const {
  std::vector<double> values;
  for (const v1::Sample::Factor& factor : settings_.factors()) {
    for (uint32_t i = 0; i < SizeOf(factor); ++i) {
      values.push_back(ValueInRange(point[values.size()], factor, factor.whole()));
    }
  }
  return values;
}

}  // namespace deme::optimize
