#include "core/models/program/schema.h"

#include <algorithm>
#include <memory>
#include <set>
#include <span>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/unicode.h"
#include "core/experiment/formats/wording.h"
#include "core/models/program/files.h"
#include "core/models/program/program_limits.h"
#include "core/models/program/protocol.h"

namespace deme::program {
namespace {

using input::Node;
using v1::Program;

bool Is(const input::Field* field, int number) {
  return field->containing_type() == Program::descriptor() && field->number() == number;
}

class CommandForm final : public input::FileForm {
 public:
  absl::StatusOr<input::Change::File> Read(const Node& node,
                                           const std::string& key) const override {
    if (node.is_mapping() || absl::StrContains(node.text, ' ')) {
      return node.place.Error(
          key, "expected a list such as [python3, sir.py], since no shell splits a command");
    }
    if (node.is_list() && (node.items.empty() || node.items.size() > kMaxArguments)) {
      return node.place.Error(key, absl::StrCat("must have 1 to ", kMaxArguments, " items"));
    }
    const auto command = std::make_shared<Program::Command>();
    for (const Node& item : node.is_list() ? std::span(node.items) : std::span(&node, 1)) {
      // To YAML, {seed} without quotes is a mapping.
      if (item.is_mapping() && item.items.size() == 1 && item.items[0].is_null()) {
        command->add_arguments("{" + item.items[0].key + "}");
      } else if (item.is_scalar() && IsUtf8(item.text) && !absl::StrContains(item.text, '\0')) {
        command->add_arguments(item.text);
      } else {
        return item.place.Error(key, absl::StrCat("expected text, but found ", item.Describe(),
                                                  "; put the argument in quotes"));
      }
    }
    return command;
  }

  Node Write(const input::Message& content) const override {
    Node list = Node::List();
    for (const std::string& argument : static_cast<const Program::Command&>(content).arguments()) {
      list.items.push_back(Node::String(argument));
    }
    return list;
  }

  bool IsContent(const std::string& /*text*/) const override { return true; }

  std::string Label(const Node& written) const override {
    return absl::StrJoin(written.items, " ",
                         [](std::string* out, const Node& item) { *out += item.text; });
  }
};

class ProgramSchema final : public ModelSchema {
 public:
  absl::Status LoadFiles(input::Draft& draft) const override {
    Program::Files& files = *static_cast<Program&>(draft.settings()).mutable_files();
    std::set<std::string> function_files;
    for (const auto& [value, place] : draft.ValuesOf("function")) {
      const absl::StatusOr<Function> function = ReadFunction(std::get<std::string>(value));
      if (function.ok() && !function->is_in_file()) continue;
      const absl::StatusOr<std::string> name =
          function.ok() ? AddFile(function->source, files) : function.status();
      if (!name.ok()) return place.Error("program.function", MessageOf(name.status()));
      function_files.insert(*name);
    }
    size_t bytes = 0;
    for (Program::File& file : *files.mutable_files()) {
      const std::string key = function_files.contains(file.name()) ? "function" : "files";
      const auto refuse = [&](const std::string& cause) {
        return draft.PlaceOf(key).Error("program." + key, cause);
      };
      if (!file.has_content()) {
        absl::StatusOr<std::string> content = draft.Load(file.name(), key);
        if (!content.ok()) return refuse(MessageOf(content.status()));
        file.set_content(*std::move(content));
      }
      bytes += file.content().size();
      if (bytes <= kMaxFileBytes) continue;
      return refuse(absl::StrCat("with ", input::Quote(file.name()), " the files have more than ",
                                 kMaxFileBytes >> 20, " MiB; install large ones on the workers"));
    }
    return absl::OkStatus();
  }

  std::shared_ptr<const Parcel> Detach(const v1::Experiment& experiment,
                                       v1::Model& base) const override {
    Program& program = *base.MutableExtension(v1::program_settings);
    Program::Files& files = *program.mutable_files();
    files.set_purpose(program.function() + absl::StrJoin(program.command().arguments(), " "));
    std::shared_ptr<const Parcel> parcel = HoldParcel(files.SerializeAsString());
    files = Program::Files();
    files.set_parcel(parcel->key);
    if (experiment.has_task_timeout())
      base.SetExtension(v1::answer_timeout, experiment.task_timeout());
    return parcel;
  }

  bool HoldsAnyValue(const Field* field) const override {
    return field->containing_type() == Program::Parameter::descriptor() &&
           field->number() == Program::Parameter::kValueFieldNumber;
  }

  const input::FileForm* FormOf(const Field* field) const override {
    static const CommandForm command;
    if (Is(field, Program::kCommandFieldNumber)) return &command;
    return Is(field, Program::kFilesFieldNumber) ? &FilesForm() : nullptr;
  }

  bool IsOptional(const Field* field) const override {
    return FormOf(field) != nullptr || Is(field, Program::kFunctionFieldNumber);
  }

  bool AffectsResults(const Field* field) const override {
    return !Is(field, Program::kReuseFieldNumber) && !Is(field, Program::kPythonFieldNumber);
  }

  std::string WhyUnused(const input::KeyPath& key, const Message& settings) const override {
    const bool is_python = Is(key.field(), Program::kPythonFieldNumber);
    if (!is_python || static_cast<const Program&>(settings).has_function()) return "";
    return "it is the interpreter for a `function`, and a `command` names its own";
  }

  const input::MappingRules& RulesOfMapping(const Field* /*mapping*/) const override {
    static const input::MappingRules parameters = {.is_closed = true};
    return parameters;
  }

  absl::StatusOr<std::string> ReadName(const Field* /*mapping*/,
                                       const std::string& typed) const override {
    const std::string name(absl::StripAsciiWhitespace(typed));
    const auto is_allowed = [](char letter) {
      return absl::ascii_isalnum(letter) || !absl::ascii_isascii(letter) ||
             absl::StrContains("_- ", letter);
    };
    if (IsValidName(name) && std::ranges::all_of(name, is_allowed)) return name;
    return absl::InvalidArgumentError(
        absl::StrCat("a parameter's name has letters, digits, spaces, `_` and `-`, in at most ",
                     kMaxNameBytes, " bytes"));
  }
};

bool IsModuleName(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, '.');
  return std::ranges::all_of(parts, [](const std::string& part) {
    return !part.empty() && std::ranges::all_of(part, [](char letter) {
      return absl::ascii_isalnum(letter) || letter == '_' || !absl::ascii_isascii(letter);
    });
  });
}

absl::Status Broken(const std::string& key, const std::string& cause) {
  return absl::InvalidArgumentError(absl::StrCat(key, ": ", cause));
}

}  // namespace

const ModelSchema& Schema() {
  static const ProgramSchema schema;
  return schema;
}

absl::Status Validate(const Program& program) {
  const bool has_command = !program.command().arguments().empty();
  if (has_command == program.has_function()) {
    return Broken("program", has_command ? "give `command` or `function`, not both"
                                         : "needs a `command` such as [python3, sir.py], or a "
                                           "`function` such as sir.py:simulate");
  }
  if (!program.files().has_parcel())
    return Broken("program.files", "must be the same in every condition");
  if (!program.reuse() ||
      std::ranges::equal(FilledArguments(program, 0, 0), program.command().arguments())) {
    return absl::OkStatus();
  }
  return Broken("program.command",
                "cannot hold values in braces with `reuse`, since one process serves many runs");
}

absl::StatusOr<Function> ReadFunction(const std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon != std::string::npos && colon + 1 < text.size()) {
    Function function{text.substr(0, colon), text.substr(colon + 1)};
    if (function.is_in_file() || IsModuleName(function.source)) return function;
  }
  return absl::InvalidArgumentError(
      "expected a Python file or module and a function in it, such as sir.py:simulate or "
      "lab.sir:simulate, but found " +
      input::Quote(text));
}

}  // namespace deme::program
