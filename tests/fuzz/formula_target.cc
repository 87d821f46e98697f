#include <cmath>
#include <string>
#include <vector>

#include "core/base/unicode.h"
#include "core/models/creatures/formula/compiler.h"
#include "core/models/creatures/gym/rulebook.h"
#include "tests/fuzz/targets.h"

namespace deme::fuzz {
namespace {

// A refusal must be fit to show. Otherwise every value is a number, or says where that was lost.
std::string JudgeRules(const gym::Task& task, const std::string& text) {
  const gym::Rulebook book(task, {{{"box"}, {"Big Box"}}});
  if (!book.error.empty()) {
    const bool has_place = book.error.find(": column ") != std::string::npos ||
                           !task.senses.empty() || text.size() > formula::kMaxBytes;
    const bool is_fit = book.error.starts_with("rules.") && (IsUtf8(book.error) || !IsUtf8(text));
    return has_place && is_fit ? "" : "an unfit error: " + book.error;
  }
  std::vector<double> values = book.program.first_values();
  for (int step = 0; step < 4; ++step) {
    values[formula::Program::kStep] = step;
    for (const auto& gauge : book.gauges) values[gauge.slot] = 1.5 * step - gauge.slot % 5;
    book.program.Run(values);
    for (const double value : values) {
      if (formula::IsNumber(value)) continue;
      if (!std::isnan(value) || !book.program.Explain(value).starts_with("rules.")) {
        return "a value that is no number has no origin";
      }
    }
  }
  return "";
}

}  // namespace

std::string FuzzFormula(const std::string& bytes) {
  const gym::Task plain{.reward = "0", .chance = gym::Chance::kGoals, .constants = {{"cost", 0.5}}};
  gym::Task paying = plain;
  paying.reward = bytes;
  gym::Task measuring = plain;
  measuring.measures = {{"measure", bytes}};
  gym::Task sensing = plain;
  sensing.senses = gym::ReadSenses(bytes);
  for (const gym::Sense& sense : sensing.senses) {
    if (sense.kind != gym::Sense::Kind::kFormula &&
        gym::ReadSenses(sense.Text()) != std::vector{sense}) {
      return "another sense as " + sense.Text();
    }
  }
  return JudgeRules(paying, bytes) + JudgeRules(measuring, bytes) + JudgeRules(sensing, bytes);
}

}  // namespace deme::fuzz
