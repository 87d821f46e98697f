#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/change.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/key_path.h"
#include "core/experiment/reader.h"

namespace deme::input {

// The file of a value from the command line.
inline constexpr char kOverrideFile[] = "--set";

bool IsOverride(const Place& place);

// Whether it is null or the word `none`.
bool MeansNone(const Node& node);

struct Loaders {
  FileLoader for_experiment;
  FileLoader for_overrides;
};

// What a file has at a key.
struct Entry {
  KeyPath key;
  Node node;
};

// Reads nodes as the schema says, for one experiment.
class Binder {
 public:
  explicit Binder(Loaders loaders) : loaders_(std::move(loaders)) {}

  // `outer.Below`, remembered.
  absl::StatusOr<KeyPath> Resolve(const KeyPath& outer, const std::string& typed,
                                  const Place& place);

  struct Bound {
    // In the order in which they apply.
    std::vector<Change> changes;
    // The node in its canonical spelling, with the content of files in place of their names.
    Node canonical;
  };
  absl::StatusOr<Bound> Read(const KeyPath& key, const Node& node);

  // The bytes of the file that `name` names.
  absl::StatusOr<std::string> Load(const KeyPath& key, const Node& name) const;

  const Loaders& loaders() const { return loaders_; }
  // What `Read` has met at the keys of designs, and left for later.
  const std::vector<Entry>& design_entries() const { return design_entries_; }

 private:
  using Changes = std::vector<Change>;
  struct File {
    Change::File message;
    Node canonical;
  };

  absl::StatusOr<Node> ReadAny(const KeyPath& key, const Node& node, Changes& changes);
  absl::StatusOr<Node> ReadKeys(const KeyPath& key, const Node& node, Changes& changes);
  absl::StatusOr<Node> ReadSection(const KeyPath& key, const Node& node, Changes& changes);
  absl::StatusOr<Node> ReadList(const KeyPath& key, const Node& node, Changes& changes);
  absl::StatusOr<Node> ReadFile(const KeyPath& key, const Node& node, Changes& changes);
  absl::StatusOr<File> FileOf(const KeyPath& key, const Node& node);
  absl::StatusOr<File> JoinFiles(const KeyPath& key, const Node& list);
  absl::StatusOr<File> LoadFile(const KeyPath& key, const Node& name);
  absl::Status Spend(size_t values, const Place& place);

  Loaders loaders_;
  std::map<std::pair<std::string, std::string>, KeyPath> keys_;
  std::map<std::pair<const Field*, std::string>, File> files_;
  std::vector<Entry> design_entries_;
  size_t values_ = 0;
};

// Whether `node` changes single keys within `key`, rather than replacing all that is there.
bool ChangesParts(const KeyPath& key, const Node& node);

}  // namespace deme::input
