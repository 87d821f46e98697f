#include "cli/help.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "cli/terminal/output.h"
#include "core/base/version.h"
#include "core/experiment/formats/wording.h"

namespace deme::cli {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

constexpr size_t kColumns = 80;
constexpr char kPurpose[] =
    "evolve voxel creatures and simulate ecosystems, on one machine or many";
constexpr char kExitStatuses[] =
    "0 success; 1 the job failed, was cancelled or timed out, or verify found a difference; 2 bad "
    "usage or input; 3 the coordinator is unreachable or refused access.";

std::string DefaultText(const Option::Target& target) {
  if (const auto* text = std::get_if<std::string*>(&target)) return **text;
  if (const auto* whole = std::get_if<int64_t*>(&target); whole != nullptr && **whole != 0) {
    return absl::StrCat(**whole);
  }
  if (const auto* real = std::get_if<double*>(&target); real != nullptr && **real != 0) {
    return absl::StrCat(**real);
  }
  return "";
}

std::string Sentence(const std::string& text) { return text.ends_with('.') ? text : text + "."; }

Entries OptionEntries(const Command& command) {
  Entries entries;
  for (const Option& option : command.options) {
    std::string text = Sentence(option.help);
    const std::string preset = DefaultText(option.target);
    if (!preset.empty() && !option.required) absl::StrAppend(&text, " Default: ", preset, ".");
    if (!option.variable.empty()) absl::StrAppend(&text, " Variable: ", option.variable, ".");
    entries.emplace_back(Spelling(option) + (IsRepeatable(option) ? "..." : ""), text);
  }
  return entries;
}

std::string Usage(const Command& command) {
  std::string usage = "deme " + command.name;
  bool has_more = false;
  for (const Option& option : command.options) {
    const std::string spelling = Spelling(option) + (IsRepeatable(option) ? "..." : "");
    if (option.required) {
      absl::StrAppend(&usage, " ", spelling);
    } else if (IsPositional(option)) {
      absl::StrAppend(&usage, " [", spelling, "]");
    } else {
      has_more = true;
    }
  }
  return has_more ? usage + " [OPTIONS]" : usage;
}

// `line` followed by the words of `text`. Further lines are indented to where those began.
std::string Wrapped(std::string line, const std::string& text) {
  const size_t indent = line.size();
  std::string result;
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (line.size() > indent && line.size() + 1 + word.size() > kColumns) {
      result += std::exchange(line, std::string(indent, ' ')) + "\n";
    }
    absl::StrAppend(&line, line.size() > indent ? " " : "", word);
  }
  return result + line + "\n";
}

std::string Heading(const std::string& text) { return "\n" + Styled(text, Style::kBold) + "\n"; }

// Its terms take at least `width`.
std::string List(const Entries& entries, size_t width = 0) {
  for (const auto& [term, text] : entries) width = std::max(width, term.size());
  std::string list;
  for (const auto& [term, text] : entries) {
    list += Wrapped("  " + term + std::string(width - term.size() + 2, ' '), text);
  }
  return list;
}

std::string TroffLine(const std::string& text) {
  return absl::StrCat(
      "\\&", absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", ""}}),
      "\n");
}

}  // namespace

bool IsRepeatable(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target) ||
         std::holds_alternative<std::vector<int64_t>*>(option.target);
}

std::string Spelling(const Option& option) {
  if (IsPositional(option) || IsSwitch(option)) return option.name;
  return option.name + " " + option.value_name;
}

std::string Suggestion(const std::string& given, const std::vector<std::string>& known) {
  const std::string nearest = input::Nearest(given, known);
  return nearest.empty() ? "" : absl::StrCat("; did you mean ", nearest, "?");
}

std::string ProgramHelp(const std::vector<CommandGroup>& groups) {
  size_t longest_name = 0;
  for (const CommandGroup& group : groups) {
    for (const Command& command : group.commands)
      longest_name = std::max(longest_name, command.name.size());
  }
  std::string help =
      absl::StrCat("deme: ", kPurpose, "\n", Heading("Usage"),
                   "  deme COMMAND [ARGUMENTS]\n  deme COMMAND --help\n  deme --version\n");
  for (const auto& [heading, commands] : groups) {
    Entries entries;
    for (const Command& command : commands)
      entries.emplace_back(command.name, Sentence(command.summary));
    help += Heading(heading) + List(entries, longest_name);
  }
  return help + Heading("Exit status") + Wrapped("  ", kExitStatuses);
}

std::string CommandHelp(const Command& command) {
  std::string help = absl::StrCat(Wrapped("", Sentence(command.summary)), Heading("Usage"), "  ",
                                  Usage(command), "\n");
  if (!command.options.empty()) help += Heading("Arguments") + List(OptionEntries(command));
  help += Heading("Examples");
  for (const std::string& example : command.examples) absl::StrAppend(&help, "  ", example, "\n");
  return help;
}

std::string ManPage(const std::vector<Command>& commands) {
  std::string page = absl::StrCat(".TH DEME 1 \"\" \"deme ", ProgramVersion(),
                                  "\" \"User Commands\"\n.SH NAME\ndeme \\- ", kPurpose,
                                  "\n.SH SYNOPSIS\n.B deme\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
                                  ".SH COMMANDS\n");
  for (const Command& command : commands) {
    absl::StrAppend(&page, ".SS\n", TroffLine(Usage(command)),
                    TroffLine(Sentence(command.summary)));
    for (const auto& [term, text] : OptionEntries(command)) {
      absl::StrAppend(&page, ".TP\n.B\n", TroffLine(term), TroffLine(text));
    }
    page += ".PP\n.EX\n";
    for (const std::string& example : command.examples) page += TroffLine(example);
    page += ".EE\n";
  }
  return absl::StrCat(page, ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n",
                      ".SH EXIT STATUS\n", TroffLine(kExitStatuses));
}

}  // namespace deme::cli
