#pragma once

// A table for `ModelSchema::WhyUnused`.

#include <span>
#include <string>
#include <string_view>

#include "core/experiment/key_path.h"

namespace deme::input {

// Whether `key` is one of `names`, or within one. Those have spaces between them, and lack the
// model's name and any index or name of an entry, as in "elites terrain.height".
bool IsAmong(const KeyPath& key, std::string_view names);

// What some keys need in order to have an effect.
template <typename Settings>
struct Need {
  std::string_view keys;
  bool (*is_met)(const Settings&);
  // Follows "has no effect, since".
  std::string_view otherwise;
};

// The reason of the first need of `key` that is not met, or an empty text.
template <typename Settings>
std::string UnmetNeed(std::span<const Need<Settings>> needs, const KeyPath& key,
                      const Settings& settings) {
  for (const Need<Settings>& need : needs) {
    if (IsAmong(key, need.keys) && !need.is_met(settings)) return std::string(need.otherwise);
  }
  return "";
}

}  // namespace deme::input
