#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/base/status.h"

// NumPy's files. An error's message is only the cause.
namespace deme::input {

struct Matrix {
  size_t rows = 0;
  size_t columns = 0;
  // Row by row.
  std::vector<double> values;

  double at(size_t row, size_t column) const { return values[row * columns + column]; }
};

bool IsNpy(const std::string& bytes);
bool IsNpz(const std::string& bytes);

// A two-dimensional array of integers or floats, in either byte order and either layout.
absl::StatusOr<Matrix> ParseNpy(const std::string& bytes);

// Whether an array is a single Python object, as when `None` was saved.
bool HoldsOneObject(const std::string& npy);

// The bytes of each array, by its name without ".npy".
absl::StatusOr<std::map<std::string, std::string>> UnpackNpz(const std::string& bytes);

}  // namespace deme::input
