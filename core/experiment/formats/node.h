#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace deme::input {

struct Place {
  std::shared_ptr<const std::string> file;
  int line = 0;

  static Place In(const std::string& file) { return {std::make_shared<const std::string>(file)}; }
  // Of a file that an experiment names, by any text.
  static Place InNamed(const std::string& path);
  Place AtLine(int number) const { return {file, number}; }
  absl::Status Error(const std::string& key, const std::string& cause) const;
};

// A value in a YAML, JSON or CSV file. A scalar keeps its text; the schema decides its type.
struct Node {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMapping };

  Kind kind = Kind::kNull;
  // Whether a scalar is written as a string, rather than as a number or truth value.
  bool is_string = false;
  // Within a mapping, that of its key.
  Place place;
  // Its key within a mapping.
  std::string key;
  std::string text;
  std::vector<Node> items;

  static Node Literal(std::string text) { return {.kind = Kind::kScalar, .text = std::move(text)}; }
  static Node Whole(uint64_t number) { return Literal(std::to_string(number)); }
  static Node String(std::string text) {
    return {.kind = Kind::kScalar, .is_string = true, .text = std::move(text)};
  }
  static Node List() { return {.kind = Kind::kList}; }
  static Node Mapping() { return {.kind = Kind::kMapping}; }

  bool is_null() const { return kind == Kind::kNull; }
  bool is_scalar() const { return kind == Kind::kScalar; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_mapping() const { return kind == Kind::kMapping; }

  void Add(std::string item_key, Node item) {
    items.emplace_back(std::move(item)).key = std::move(item_key);
  }
  // The entry of a mapping whose key is `name` in any spelling, or null.
  const Node* Find(const std::string& name) const;

  // One for each value within it, and one more for each 16 bytes of text.
  size_t Weight() const;
  // For messages: "a list", "nothing", or a scalar in backticks.
  std::string Describe() const;
};

// Requires a mapping whose keys are among `names`, each at most once. `key` stands in messages.
absl::Status CheckKeys(const Node& node, const std::string& key,
                       const std::vector<std::string>& names);

// "a.b", or either alone if the other is empty.
std::string JoinKey(const std::string& outer, const std::string& inner);

}  // namespace deme::input
