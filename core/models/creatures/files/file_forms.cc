#include "core/models/creatures/files/file_forms.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/files/drawing.h"

namespace deme::input {
namespace {

template <typename Type>
absl::StatusOr<Change::File> Shared(absl::StatusOr<Type> content) {
  DEME_RETURN_IF_ERROR(content.status());
  return Change::File(std::make_shared<const Type>(*std::move(content)));
}

class Creatures final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    return Shared(ReadCreatureNode(node, key));
  }
  Node Write(const Message& content) const override {
    return CreatureNode(static_cast<const v1::Creature&>(content));
  }
  bool IsNote(const std::string& key) const override { return key == "fitness" || key == "id"; }

  bool TakesSeveral() const override { return true; }
  Change::File Join(const std::vector<Change::File>& files) const override {
    std::vector<v1::Creature> all;
    for (const Change::File& file : files) {
      std::ranges::move(evolution::CreaturesIn(static_cast<const v1::Creature&>(*file)),
                        std::back_inserter(all));
    }
    return std::make_shared<const v1::Creature>(evolution::Together(std::move(all)));
  }
};

class Bodies final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    return Shared(ReadBodyNode(node, key));
  }
  Node Write(const Message& content) const override {
    return BodyNode(static_cast<const v1::Body&>(content));
  }
  absl::StatusOr<Change::File> ReadBytes(const std::string& bytes,
                                         const Place& file) const override {
    return Shared(ReadBodyBytes(bytes, file));
  }
  bool IsContent(const std::string& text) const override { return IsDrawing(text); }

  // As in 333|404.
  std::string Label(const Node& written) const override {
    return absl::StrJoin(written.items, "|", [](std::string* label, const Node& row) {
      for (const Node& cell : row.items) *label += cell.text;
    });
  }
};

class Worlds final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    return Shared(ReadWorldNode(node, key));
  }
  Node Write(const Message& content) const override {
    return WorldNode(static_cast<const v1::World&>(content));
  }
};

}  // namespace

const FileForm& CreatureForm() {
  static const Creatures form;
  return form;
}

const FileForm& BodyForm() {
  static const Bodies form;
  return form;
}

const FileForm& WorldForm() {
  static const Worlds form;
  return form;
}

}  // namespace deme::input
