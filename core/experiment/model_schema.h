#pragma once

// What the reader needs to know of a model, beyond its messages and their annotations
// (schema.proto). A key is a uint32, uint64, double, bool, enum, string or message, or a list or
// mapping of messages.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/change.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/key_path.h"
#include "core/model/parcel.h"

namespace deme {
namespace input {

// A message that has a file format of its own. An experiment has its content or a file's name.
class FileForm {
 public:
  virtual ~FileForm() = default;

  // `key` stands in messages. Passes over `source`, the name of the file that it came from. Beside
  // that, a list stands under `rows`.
  virtual absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const = 0;
  // A list or mapping that reads back as the same message.
  virtual Node Write(const Message& content) const = 0;

  // By default a file is YAML or JSON.
  virtual absl::StatusOr<Change::File> ReadBytes(const std::string& bytes, const Place& file) const;
  // Whether a text in an experiment is the content itself, rather than a file's name.
  virtual bool IsContent(const std::string& /*text*/) const { return false; }
  // The cell in tables of written content that came from no file. By default a short hash.
  virtual std::string Label(const Node& written) const;
  // Whether a key of the written mapping is for information only.
  virtual bool IsNote(const std::string& /*key*/) const { return false; }

  // Whether a list stands for several files or contents, and what at least one of those make.
  virtual bool TakesSeveral() const { return false; }
  virtual Change::File Join(const std::vector<Change::File>& files) const { return files.front(); }
};

struct MappingRules {
  // What its names are of, as in `ecosystem.population.<species>`.
  std::string noun = "name";
  // These come first, and then the others in ascending order.
  std::vector<std::string> first_names = {};
  // Its values are counts. A new value replaces all of them, so that a name left out counts 0.
  bool is_counts = false;
  // `ModelSchema::Complete` gives it every name, so that a count of 0 need not be written.
  bool has_every_name = false;
  // If an experiment lists any names, its designs and overrides may add none.
  bool is_closed = false;
};

// An experiment that has been read but not yet checked. Keys are dotted, within the model.
class Draft {
 public:
  virtual ~Draft() = default;

  // What all conditions start from. Only what its keys hold stays in the job.
  virtual Message& settings() = 0;

  struct Given {
    Value value;
    Place place;
  };
  // The distinct values that the conditions give a text or choice, each where it is first given.
  virtual std::vector<Given> ValuesOf(const std::string& key) const = 0;
  // Where a key is given or, if it is left out, the nearest section around it.
  virtual Place PlaceOf(const std::string& key) const = 0;

  // A file whose path comes from `key`. It is looked for like any path given in the same place or,
  // if the key is left out, like one after `--set`. It fails for an experiment that comes from a
  // store or the network, so load only what the settings lack.
  virtual absl::StatusOr<std::string> Load(const std::string& path,
                                           const std::string& key) const = 0;
};

}  // namespace input

// Every method has a default, so a model with plain keys needs only `ModelSchema("steps")`.
// `settings` is the model's message. `section` is that or a message within it, and has `field`.
class ModelSchema {
 public:
  using Field = input::Field;
  using Message = input::Message;

  explicit ModelSchema(std::string length_key = "") : length_key_(std::move(length_key)) {}
  virtual ~ModelSchema() = default;

  // The whole number in the settings that is a run's last step, such as "days". Without one, runs
  // cannot be made longer.
  const std::string& length_key() const { return length_key_; }

  // Whether its runs heed `record.population`.
  virtual bool ListsPopulations() const { return false; }

  // Defaults

  // Adds what a message's own defaults cannot say, such as the items of a list.
  virtual void AddDefaults(Message& /*settings*/) const {}
  // Adjusts other keys after `field` has changed. Keys are set in the order of their numbers.
  virtual void Follow(const Field* /*field*/, Message& /*section*/) const {}
  // Whether `Follow` may have changed the default of `field`, which is then always written.
  virtual bool IsDerived(const Field* /*field*/, const Message& /*section*/) const { return false; }
  // Fills in what follows from the file and its overrides, before designs are read.
  virtual void Complete(Message& /*settings*/) const {}
  // Copies into the settings the files that the conditions need, once designs are read.
  virtual absl::Status LoadFiles(input::Draft& /*draft*/) const { return absl::OkStatus(); }
  // Makes `base`, from which every condition starts, fit for tasks. What is too large to go with
  // each of them moves into the parcel, which may be null.
  virtual std::shared_ptr<const Parcel> Detach(const v1::Experiment& /*experiment*/,
                                               v1::Model& /*base*/) const {
    return nullptr;
  }

  // Single keys

  // Whether a text field holds the JSON of a number, a text, a truth value or a list of those.
  virtual bool HoldsAnyValue(const Field* /*field*/) const { return false; }
  // Null unless `field` holds a file.
  virtual const input::FileForm* FormOf(const Field* /*field*/) const { return nullptr; }
  // Null unless the section `field` may stand in a file of its own. Takes it from such a document.
  using SectionFinder = absl::StatusOr<input::Node> (*)(const input::Node& document);
  virtual SectionFinder FinderOf(const Field* /*field*/) const { return nullptr; }
  // All that a text key may be, if that is limited. It is read in any spelling, and kept in this.
  virtual std::vector<std::string> ChoicesOf(const Field* /*field*/) const { return {}; }
  // Whether `none` removes it.
  virtual bool IsOptional(const Field* field) const { return FormOf(field) != nullptr; }
  // If not, it may differ in an experiment that continues another.
  virtual bool AffectsResults(const Field* /*field*/) const { return true; }
  // The key within the section `field` that `text` alone stands for, as `flat` for `{kind: flat}`.
  // If `field` is a plain value, the key beside it that takes `text` in its place.
  virtual std::optional<std::string> ImpliedKey(const Field* /*field*/,
                                                const std::string& /*text*/) const {
    return std::nullopt;
  }
  // Refuses keys that one file, override or value may not give together. `changes` are sorted, and
  // may include keys outside the model.
  virtual absl::Status CheckTogether(const std::vector<input::Change>& /*changes*/) const {
    return absl::OkStatus();
  }

  // Rules that spare stored jobs

  // Why one condition's valid `settings` make no use of `key`, in words that follow "since". Empty
  // if they use it, or would in a longer run. A key that no condition uses is refused if the user
  // has varied it, or set it off its default.
  virtual std::string WhyUnused(const input::KeyPath& /*key*/, const Message& /*settings*/) const {
    return "";
  }
  // Whether it is part of a definition that is given whole, so that only varying it is refused.
  virtual bool MayStandUnused(const input::KeyPath& /*key*/) const { return false; }
  // A limit that came after jobs had been stored. The fault has a full key and a cause.
  virtual std::optional<Fault> FaultOfNewJob(const Message& /*settings*/,
                                             const v1::Record& /*record*/) const {
    return std::nullopt;
  }

  // Mappings, whose names the user chooses. The messages of these errors are only the cause.

  virtual const input::MappingRules& RulesOfMapping(const Field* mapping) const;
  // A name in its one spelling. By default that is lower case, with only letters, digits and `_`.
  virtual absl::StatusOr<std::string> ReadName(const Field* mapping,
                                               const std::string& typed) const;
  // Refuses a name, in the experiment or in a design, that `settings` must define and does not.
  virtual absl::Status CheckDefined(const Field* /*mapping*/, const std::string& /*name*/,
                                    const Message& /*settings*/) const {
    return absl::OkStatus();
  }

 private:
  std::string length_key_;
};

namespace input {

// That of the model whose settings have such a section, or else that of an experiment's own keys.
const ModelSchema& SchemaOf(const google::protobuf::Descriptor* section);
inline const ModelSchema& SchemaOf(const Field* field) {
  return SchemaOf(field->containing_type());
}

inline const FileForm* FormOf(const Field* field) { return SchemaOf(field).FormOf(field); }
inline const MappingRules& RulesOfMapping(const Field* mapping) {
  return SchemaOf(mapping).RulesOfMapping(mapping);
}

// Whether messages of this type are the entries of a mapping, so that the first field is a name.
bool IsEntry(const google::protobuf::Descriptor* type);

}  // namespace input
}  // namespace deme
