#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "core/base/status.h"
#include "core/experiment/key_path.h"
#include "core/experiment/value.h"

namespace deme::input {

// One checked edit of an experiment. A file, a `--set` and a condition are each a list of these.
struct Change {
  // Makes sure that a section or a mapping's entry is there.
  struct Touch {};
  struct Clear {};
  // Gives a list this many new items, or sets all the counts of a mapping to 0.
  struct Reset {
    int items = 0;
  };
  // The content of a file.
  using File = std::shared_ptr<const Message>;

  KeyPath key;
  Place place;
  std::variant<Touch, Clear, Reset, Value, File> edit;
};

// Sets every default of a new section, and of the sections that are always within it.
void FillDefaults(Message& section);

// `section` is the experiment or, for a change within it, a model's settings.
absl::Status Apply(const Change& change, Message& section);

// What `section`, as for `Apply`, has at the key of a plain value. For a key of each item of a
// list, that of the first.
std::optional<Value> ValueAt(const KeyPath& key, const Message& section);

// Whether the key of a plain value takes whole numbers: by its type or, if it holds any value,
// because `section` has one there that is written as whole.
bool IsWholeAt(const KeyPath& key, const Message& section);

std::string EntryName(const Message& entry);
// Null if the mapping has no such entry.
const Message* FindEntry(const Message& section, const Field* mapping, const std::string& name);

}  // namespace deme::input
