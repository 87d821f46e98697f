#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

using Field = google::protobuf::FieldDescriptor;
using Message = google::protobuf::Message;

// What a file has at a key.
enum class Shape {
  // Keys that the schema names.
  kSection,
  kList,
  // Names that the user chooses.
  kMapping,
  // The content of a file, or its name.
  kFile,
  kValue,
  // `sweep`, `conditions` or `factors`, which have model keys within them.
  kDesign,
};

// Of the field as a whole, not of one of its items.
Shape ShapeOf(const Field* field);
std::string NameOf(const Field* field);
const v1::Key& RulesOf(const Field* field);

// The fields of a section that are keys, which the name of a mapping's entry is not.
std::vector<const Field*> KeysOf(const google::protobuf::Descriptor* section);
// Null if the section has no such key. `name` is plain.
const Field* FindKey(const google::protobuf::Descriptor* section, const std::string& name);
// The field that holds an entry's value, in a mapping of single values; otherwise null.
const Field* EntryValueOf(const Field* mapping);

// The order of a mapping's entries: its first names, then numbers or names in ascending order.
bool NameBefore(const Field* mapping, const std::string& a, const std::string& b);

struct Step {
  static constexpr int kWhole = -2;
  static constexpr int kEvery = -1;

  const Field* field = nullptr;
  // In a list.
  int index = kWhole;
  // Of an entry in a mapping, or the model key within a design.
  std::string name;

  bool operator==(const Step&) const = default;
};

// A key of an experiment, checked against the schema. Cheap to copy.
class KeyPath {
 public:
  // The whole experiment.
  KeyPath();

  // The key that `dotted`, in any spelling, names within this one. A list's key without an index,
  // as in `terrain.height`, means each of its items.
  absl::StatusOr<KeyPath> Below(const std::string& dotted, const Place& place) const;
  // For keys that the program names.
  static KeyPath Known(const std::string& dotted);
  // Requires a list.
  KeyPath Item(int index) const;
  // The same key in each item of a list, if this is that of one.
  KeyPath OfEveryItem() const;

  const std::string& text() const { return data_->text; }
  const std::vector<Step>& steps() const { return data_->steps; }
  Shape shape() const;
  // The last on the path. Requires a key other than the whole experiment.
  const Field* field() const { return steps().back().field; }

  // Whether it is `outer`, or within it.
  bool IsWithin(const KeyPath& outer) const;

  // Whether a change of either can change the other.
  bool Overlaps(const KeyPath& other) const;

  // By field number, and a key before those within it.
  bool operator<(const KeyPath& other) const;
  bool operator==(const KeyPath& other) const { return steps() == other.steps(); }

 private:
  struct Data {
    std::vector<Step> steps;
    std::string text;
  };

  explicit KeyPath(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}
  absl::StatusOr<KeyPath> Child(const std::string& typed, const Place& place) const;

  std::shared_ptr<const Data> data_;
};

}  // namespace deme::input
