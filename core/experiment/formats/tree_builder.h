#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// Turns a parser's events into nodes. It enforces what YAML and JSON libraries do not: distinct
// keys, and the limits on depth and size. Stop at its first error.
class TreeBuilder {
 public:
  // Takes a finished value or, where one is due, a key.
  absl::Status Add(Node node);
  // Takes an empty list or mapping, which gets what is added until `Close`.
  absl::Status Open(Node node);
  // Gives the list or mapping, which is still to be passed to `Attach`.
  absl::StatusOr<Node> Close();
  absl::Status Attach(Node node);

  // Of the value that is due, for messages.
  std::string DottedKey() const;
  Node& root() { return root_; }

 private:
  struct Level {
    Node node;
    bool has_key = false;
    Node key;
  };

  absl::Status Count(const Node& node);

  std::vector<Level> levels_;
  Node root_;
  size_t values_ = 0;
};

}  // namespace deme::input
