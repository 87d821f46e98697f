#include "cli/completion.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "cli/help.h"

namespace deme::cli {
namespace {

bool TakesPath(const Option& option) {
  const std::string& kind = option.value_name.empty() ? option.name : option.value_name;
  return kind == "FILE" || kind == "DIR";
}

bool TakesPathArguments(const Command& command) {
  return std::ranges::any_of(command.options, [](const Option& option) {
    return IsPositional(option) && TakesPath(option);
  });
}

// The first sentence, without what would need quoting in one of the shells.
std::string Hint(const std::string& help) {
  std::string hint = help.substr(0, help.find(". "));
  if (hint.ends_with('.')) hint.pop_back();
  return absl::StrReplaceAll(
      hint, {{"'", "’"}, {"`", ""}, {"\\", ""}, {"$", ""}, {"[", "("}, {"]", ")"}, {":", ","}});
}

std::string Bash(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    absl::StrAppend(&names, command.name, " ");
    std::string flags;
    std::string valued;
    std::string paths = TakesPathArguments(command) ? "argument " : "";
    for (const Option& option : command.options) {
      if (IsPositional(option)) continue;
      absl::StrAppend(&flags, option.name, " ");
      if (!IsSwitch(option)) absl::StrAppend(&valued, option.name, " ");
      if (TakesPath(option)) absl::StrAppend(&paths, option.name, " ");
    }
    absl::StrAppend(&cases, "    ", command.name, ") flags='", flags, "--help' valued='", valued,
                    "' paths='", paths, "' ;;\n");
  }
  return absl::StrReplaceAll(R"(_deme() {
  local word=${COMP_WORDS[COMP_CWORD]} slot=${COMP_WORDS[COMP_CWORD - 1]} flags valued paths
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '@NAMES--help --version' -- "$word")
    return
  fi
  case ${COMP_WORDS[1]} in
@CASES  esac
  [[ " $valued" == *" $slot "* ]] || slot=argument
  if [[ $slot == argument && $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
  elif [[ " $paths" == *" $slot "* ]]; then
    compopt -o default
  fi
}
complete -F _deme deme
)",
                             {{"@NAMES", names}, {"@CASES", cases}});
}

std::string Zsh(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    absl::StrAppend(&names, "      '", command.name, ":", Hint(command.summary), "'\n");
    absl::StrAppend(&cases, "    ", command.name, ") _arguments '--help[Show help]'");
    for (const Option& option : command.options) {
      absl::StrAppend(&cases, " \\\n      '", IsRepeatable(option) ? "*" : "");
      if (!IsPositional(option)) absl::StrAppend(&cases, option.name, "[", Hint(option.help), "]");
      if (!IsSwitch(option)) {
        absl::StrAppend(&cases, ":", Hint(IsPositional(option) ? option.name : option.value_name),
                        ":", TakesPath(option) ? "_files" : " ");
      }
      cases += "'";
    }
    cases += " ;;\n";
  }
  return absl::StrReplaceAll(R"(#compdef deme
_deme() {
  if ((CURRENT == 2)); then
    local -a subcommands=(
@NAMES    )
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
@CASES  esac
}
if [[ $funcstack[1] == _deme ]]; then _deme "$@"; else compdef _deme deme; fi
)",
                             {{"@NAMES", names}, {"@CASES", cases}});
}

std::string Fish(const std::vector<Command>& commands) {
  std::string script = "complete -c deme -f\n";
  for (const Command& command : commands) {
    absl::StrAppend(&script, "complete -c deme -n __fish_use_subcommand -a ", command.name, " -d '",
                    Hint(command.summary), "'\n");
    const std::string start =
        absl::StrCat("complete -c deme -n '__fish_seen_subcommand_from ", command.name, "'");
    if (TakesPathArguments(command)) absl::StrAppend(&script, start, " -F\n");
    for (const Option& option : command.options) {
      if (IsPositional(option)) continue;
      const char* value = IsSwitch(option) ? "" : TakesPath(option) ? " -r -F" : " -x";
      absl::StrAppend(&script, start, " -l ", option.name.substr(2), value, " -d '",
                      Hint(option.help), "'\n");
    }
  }
  return script;
}

}  // namespace

absl::StatusOr<std::string> CompletionScript(const std::string& shell,
                                             const std::vector<Command>& commands) {
  if (shell == "bash") return Bash(commands);
  if (shell == "zsh") return Zsh(commands);
  if (shell == "fish") return Fish(commands);
  return absl::InvalidArgumentError(
      absl::StrCat("\"", shell, "\" is not one of bash, zsh and fish"));
}

}  // namespace deme::cli
