#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "cli/help.h"
#include "core/base/unicode.h"

namespace deme::cli {
namespace {

// CLI11's own conversions would read 010 as 8, and refuse 1e4 and 10_000.
absl::Status Assign(const std::string& text, double* target) {
  if (absl::SimpleAtod(absl::StrReplaceAll(text, {{"_", ""}}), target) && std::isfinite(*target)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not a number"));
}

absl::Status Assign(const std::string& text, int64_t* target) {
  if (absl::SimpleAtoi(text, target)) return absl::OkStatus();
  double number = 0;
  if (!Assign(text, &number).ok() || number != std::trunc(number) || std::abs(number) > 9e15) {
    return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not a whole number"));
  }
  *target = static_cast<int64_t>(number);
  return absl::OkStatus();
}

absl::Status Assign(const std::string& text, bool* target) {
  if (absl::SimpleAtob(text, target)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is neither true nor false"));
}

absl::Status Assign(const std::string& text, std::string* target) {
  *target = text;
  return absl::OkStatus();
}

absl::Status Assign(const std::string& text, std::optional<int64_t>* target) {
  return Assign(text, &target->emplace());
}

template <typename Item>
absl::Status Assign(const std::string& text, std::vector<Item>* target) {
  return Assign(text, &target->emplace_back());
}

CLI::Option* Declare(const Option& option, CLI::App& app) {
  CLI::Option* declared = nullptr;
  if (IsSwitch(option)) {
    declared = app.add_flag(option.name);
  } else {
    declared = app.add_option(option.name)->type_name(option.value_name);
    if (IsPositional(option) && IsRepeatable(option)) declared->expected(1, -1)->allow_extra_args();
  }
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

absl::Status Fill(const Option& option, std::vector<std::string> values) {
  std::string source = option.name;
  if (const char* set = std::getenv(option.variable.c_str());
      values.empty() && set != nullptr && *set != '\0') {
    values = {set};
    source = option.variable;
  }
  if (option.required && (values.empty() || values.back().empty())) {
    return absl::InvalidArgumentError(absl::StrCat(Spelling(option), " is missing"));
  }
  // Other commands take several, so the last one would not be expected to win.
  if (option.value_name == "CONDITION" && values.size() > 1 && !IsRepeatable(option)) {
    return absl::InvalidArgumentError(absl::StrCat("this command takes only one ", option.name));
  }
  // Text may go into a message, which holds only UTF-8. A path may be any bytes.
  const bool is_text = option.value_name == "NAME" || option.value_name == "TEXT" ||
                       option.value_name == "CONDITION";
  for (const std::string& value : values) {
    if (is_text && !IsUtf8(value)) {
      return absl::InvalidArgumentError(absl::StrCat(source, ": is not UTF-8 text"));
    }
    DEME_RETURN_IF_ERROR(WithContext(
        std::visit([&](auto* target) { return Assign(value, target); }, option.target), source));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseArguments(const Command& command, const std::vector<std::string>& arguments) {
  CLI::App app;
  std::vector<CLI::Option*> declared;
  try {
    app.set_help_flag();
    app.allow_extras();
    for (const Option& option : command.options) declared.push_back(Declare(option, app));
    std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
    app.parse(reversed);
  } catch (const CLI::Error& error) {
    return absl::InvalidArgumentError(error.what());
  }

  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!extra.starts_with('-')) {
      return absl::InvalidArgumentError(absl::StrCat("\"", extra, "\" is one argument too many"));
    }
    std::vector<std::string> names;
    for (const Option& option : command.options) names.push_back(option.name);
    const std::string flag = extra.substr(0, extra.find('='));
    return absl::InvalidArgumentError(
        absl::StrCat("there is no option ", flag, Suggestion(flag, names)));
  }
  std::vector<std::string> left_over;
  for (size_t i = 0; i < declared.size(); ++i) {
    std::vector<std::string> values =
        left_over.empty() ? declared[i]->results() : std::exchange(left_over, {});
    // In `ID... N`, the first has taken all.
    if (IsPositional(command.options[i]) && values.size() > 1 && i + 1 < declared.size() &&
        IsPositional(command.options[i + 1])) {
      left_over = {values.back()};
      values.pop_back();
    }
    DEME_RETURN_IF_ERROR(Fill(command.options[i], std::move(values)));
  }
  for (const Proviso& proviso : command.provisos) {
    for (const std::string& flag : proviso.flags) {
      if (app.count(flag) == 0 || proviso.holds()) continue;
      return absl::InvalidArgumentError(absl::StrCat(flag, " has no effect ", proviso.otherwise));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme::cli
