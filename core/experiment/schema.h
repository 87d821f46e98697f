#pragma once

#include <optional>
#include <string>
#include <vector>

namespace deme {

// One key of an experiment file.
struct KeyInfo {
  // Dotted. `<n>` stands for a number from 0, and such as `<species>` for a name in a mapping.
  std::string path;
  // One of: section, list, mapping, integer, number, boolean, text, choice, duration, colour, file,
  // any. The keys within a section, list or mapping follow it.
  std::string type;
  // As written in a file; empty if there is none.
  std::string default_value;
  // Likewise, the default of earlier releases if it was another.
  std::string formerly;
  std::optional<double> min;
  std::optional<double> max;
  // An exclusive lower bound.
  std::optional<double> above;
  std::optional<int> max_items;
  std::vector<std::string> choices;
  // Names of keys and values stand in backticks.
  std::string doc;
};

// Every key, in the order of the reference page.
const std::vector<KeyInfo>& ExperimentKeys();

}  // namespace deme
