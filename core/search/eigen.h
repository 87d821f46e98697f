#pragma once

#include <cstddef>
#include <vector>

namespace deme::search {

struct Eigensystem {
  std::vector<double> values;
  // A row of unit length for each value.
  std::vector<double> vectors;
};

// Of a symmetric matrix of `size` rows, by Jacobi's rotations. Libraries choose their order of
// operations by machine; this gives the same bits on all.
Eigensystem Decompose(std::vector<double> matrix, size_t size);

}  // namespace deme::search
