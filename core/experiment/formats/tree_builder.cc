#include "core/experiment/formats/tree_builder.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

size_t DepthOf(const Node& node) {
  size_t depth = 0;
  for (const Node& item : node.items) depth = std::max(depth, 1 + DepthOf(item));
  return depth;
}

}  // namespace

absl::Status TreeBuilder::Count(const Node& node) {
  if (levels_.size() + DepthOf(node) > kMaxDepth) {
    return node.place.Error("", absl::StrCat("nested more than ", kMaxDepth, " levels deep"));
  }
  const bool is_key =
      !levels_.empty() && levels_.back().node.is_mapping() && !levels_.back().has_key;
  values_ += node.Weight() - (is_key ? 1 : 0);
  if (values_ > kMaxFileValues) {
    return node.place.Error("", absl::StrCat("the file has more than ", kMaxFileValues, " values"));
  }
  return absl::OkStatus();
}

absl::Status TreeBuilder::Add(Node node) {
  DEME_RETURN_IF_ERROR(Count(node));
  return Attach(std::move(node));
}

absl::Status TreeBuilder::Open(Node node) {
  DEME_RETURN_IF_ERROR(Count(node));
  levels_.push_back({.node = std::move(node)});
  return absl::OkStatus();
}

absl::StatusOr<Node> TreeBuilder::Close() {
  Node node = std::move(levels_.back().node);
  levels_.pop_back();
  if (!node.is_mapping()) return node;
  std::map<std::string_view, int> lines;
  for (const Node& item : node.items) {
    if (const auto [first, is_new] = lines.emplace(item.key, item.place.line); !is_new) {
      return item.place.Error(JoinKey(DottedKey(), Excerpt(item.key)), GivenTwice(first->second));
    }
  }
  return node;
}

absl::Status TreeBuilder::Attach(Node node) {
  if (levels_.empty()) {
    root_ = std::move(node);
    return absl::OkStatus();
  }
  Level& level = levels_.back();
  if (level.node.is_list()) {
    level.node.items.push_back(std::move(node));
  } else if (level.has_key) {
    node.place = level.key.place;
    level.node.Add(std::move(level.key.text), std::move(node));
    level.has_key = false;
  } else if (node.is_scalar()) {
    level.key = std::move(node);
    level.has_key = true;
  } else {
    return node.place.Error(DottedKey(), "expected a key, but found " + node.Describe());
  }
  return absl::OkStatus();
}

std::string TreeBuilder::DottedKey() const {
  std::string key;
  for (const Level& level : levels_) {
    if (level.node.is_list()) key = JoinKey(key, std::to_string(level.node.items.size()));
    if (level.has_key) key = JoinKey(key, Excerpt(level.key.text));
  }
  return key;
}

}  // namespace deme::input
