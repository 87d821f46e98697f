#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/search/real_search.h"
#include "deme/v1/experiment.pb.h"

namespace deme::optimize {

// A measure to make small or large.
struct Goal {
  std::string measure;
  bool maximize = false;

  // From a value to a fitness, and back. Adding 0 keeps negative zero out of tables.
  double Flipped(double number) const { return (maximize ? number : -number) + 0.0; }
};

// One number of a candidate. That of a factor with choices is a place in their list.
struct Dimension {
  // Its key, and in a vector its index.
  std::string name;
  // Their cells in tables.
  std::vector<std::string> choices;

  // Empty if the number stands for none of them.
  const std::string& ChoiceAt(double number) const;
};

// What follows from the key `optimize` alone, which must outlive this.
class Study {
 public:
  explicit Study(const v1::Optimize& settings);

  // Those to minimize come first.
  const std::vector<Goal>& goals() const { return goals_; }
  const search::RealSettings& search() const { return search_; }
  size_t dimensions() const { return search_.dimensions(); }
  // The numbers in a candidate's row of a `v1::SearchRecord`.
  int row_size() const { return static_cast<int>(dimensions() + goals_.size()); }

  std::vector<Dimension> Dimensions() const;
  // What a point of the unit cube stands for.
  std::vector<double> ValuesAt(const search::Point& point) const;

 private:
  const v1::Optimize& settings_;
  std::vector<Goal> goals_;
  search::RealSettings search_;
};

}  // namespace deme::optimize
