#include "core/models/program/files.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "core/base/unicode.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/model/parcel.h"
#include "core/models/program/program_limits.h"

namespace deme::program {
namespace {

using input::Node;

// Anything else might not come back from a text file as the same bytes.
bool IsPlainText(const std::string& bytes) {
  return std::ranges::all_of(bytes, [](char letter) {
    return absl::ascii_isprint(letter) || letter == '\n' || letter == '\t';
  });
}

absl::Status ReadFile(const Node& item, const std::string& key, v1::Program::Files& files) {
  if (item.is_mapping()) DEME_RETURN_IF_ERROR(CheckKeys(item, key, {"name", "text", "base64"}));
  const Node* typed = item.is_mapping() ? item.Find("name") : &item;
  if (typed == nullptr || !typed->is_scalar()) {
    return item.place.Error(key, "expected a file's name, but found " + item.Describe());
  }
  const absl::StatusOr<std::string> name = AddFile(typed->text, files);
  if (!name.ok()) return item.place.Error(key, MessageOf(name.status()));
  v1::Program::File& file =
      *std::ranges::find(*files.mutable_files(), *name, &v1::Program::File::name);
  const Node* text = item.Find("text");
  const Node* base64 = item.Find("base64");
  if (text == nullptr && base64 == nullptr) return absl::OkStatus();
  if (file.has_content() || (text != nullptr && base64 != nullptr)) {
    return item.place.Error(key, input::Quote(*name) + " has two contents");
  }
  if (text != nullptr && text->is_scalar()) {
    file.set_content(text->text);
  } else if (text != nullptr || !base64->is_scalar() ||
             !absl::Base64Unescape(base64->text, file.mutable_content())) {
    return item.place.Error(key, absl::StrCat("the content of ", input::Quote(*name), " is not ",
                                              text != nullptr ? "text" : "base64"));
  }
  return absl::OkStatus();
}

class Form final : public input::FileForm {
 public:
  absl::StatusOr<input::Change::File> Read(const Node& node,
                                           const std::string& key) const override {
    const auto files = std::make_shared<v1::Program::Files>();
    for (const Node& item : node.is_list() ? std::span(node.items) : std::span(&node, 1)) {
      DEME_RETURN_IF_ERROR(ReadFile(item, key, *files));
    }
    return files;
  }

  Node Write(const input::Message& content) const override {
    v1::Program::Files files = static_cast<const v1::Program::Files&>(content);
    if (const auto parcel = FindParcel(files.parcel())) files.ParseFromString(parcel->bytes);
    Node list = Node::List();
    for (const v1::Program::File& file : files.files()) {
      Node& item = list.items.emplace_back(Node::Mapping());
      item.Add("name", Node::String(file.name()));
      if (!file.has_content()) continue;
      if (IsPlainText(file.content())) {
        item.Add("text", Node::String(file.content()));
      } else {
        item.Add("base64", Node::String(absl::Base64Escape(file.content())));
      }
    }
    return list;
  }

  bool IsContent(const std::string& /*text*/) const override { return true; }
};

}  // namespace

bool StaysInFolder(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, '/');
  return std::ranges::none_of(name, absl::ascii_iscntrl) &&
         std::ranges::none_of(parts, [](const std::string& part) {
           return part.empty() || part == "." || part == "..";
         });
}

absl::StatusOr<std::string> AddFile(const std::string& typed, v1::Program::Files& files) {
  const auto refuse = [&](const std::string& cause) {
    return absl::InvalidArgumentError(absl::StrCat(input::Quote(typed), " ", cause));
  };
  if (typed.size() > input::kMaxTextBytes || !IsUtf8(typed)) {
    return refuse(absl::StrCat("must be UTF-8 text of at most ", input::kMaxTextBytes, " bytes"));
  }
  const std::string name = std::filesystem::path(typed).lexically_normal();
  if (!StaysInFolder(name)) return refuse("must be a file in the experiment's folder or below it");
  for (const v1::Program::File& file : files.files()) {
    if (file.name() == name) return name;
    if (name.starts_with(file.name() + "/") || file.name().starts_with(name + "/")) {
      return refuse(absl::StrCat("and ", input::Quote(file.name()), " cannot both be files"));
    }
  }
  if (files.files_size() == kMaxFiles)
    return refuse(absl::StrCat("is one more than ", kMaxFiles, " files"));
  files.add_files()->set_name(name);
  std::sort(files.mutable_files()->pointer_begin(), files.mutable_files()->pointer_end(),
            [](const auto* a, const auto* b) { return a->name() < b->name(); });
  return name;
}

const input::FileForm& FilesForm() {
  static const Form form;
  return form;
}

}  // namespace deme::program
