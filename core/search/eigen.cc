#include "core/search/eigen.h"

#include <cmath>

namespace deme::search {
namespace {

// Convergence is quadratic, and takes about ten.
constexpr int kMostSweeps = 40;
constexpr double kNegligible = 1e-14;

void RotateRows(double* first, double* second, size_t size, double cosine, double sine) {
  for (size_t i = 0; i < size; ++i) {
    const double old = first[i];
    first[i] = cosine * old - sine * second[i];
    second[i] = sine * old + cosine * second[i];
  }
}

// Makes the entry in row `p` and column `q` zero. False if it as good as was.
bool Annul(std::vector<double>& matrix, std::vector<double>& vectors, size_t size, size_t p,
           size_t q) {
  double* row_p = &matrix[p * size];
  double* row_q = &matrix[q * size];
  const double pp = row_p[p];
  const double qq = row_q[q];
  const double pq = row_p[q];
  if (std::abs(pq) <= kNegligible * std::sqrt(std::abs(pp * qq))) return false;
  const double cotangent = (qq - pp) / (2 * pq);
  const double tangent =
      (cotangent < 0 ? -1 : 1) / (std::abs(cotangent) + std::sqrt(cotangent * cotangent + 1));
  const double cosine = 1 / std::sqrt(tangent * tangent + 1);
  RotateRows(row_p, row_q, size, cosine, tangent * cosine);
  RotateRows(&vectors[p * size], &vectors[q * size], size, cosine, tangent * cosine);
  row_p[p] = pp - tangent * pq;
  row_q[q] = qq + tangent * pq;
  row_p[q] = row_q[p] = 0;
  for (size_t i = 0; i < size; ++i) {
    matrix[i * size + p] = row_p[i];
    matrix[i * size + q] = row_q[i];
  }
  return true;
}

}  // namespace

Eigensystem Decompose(std::vector<double> matrix, size_t size) {
  Eigensystem system{std::vector<double>(size), std::vector<double>(size * size)};
  for (size_t i = 0; i < size; ++i) system.vectors[i * size + i] = 1;
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
    changed = false;
    for (size_t p = 0; p < size; ++p) {
      for (size_t q = p + 1; q < size; ++q) changed |= Annul(matrix, system.vectors, size, p, q);
    }
  }
  for (size_t i = 0; i < size; ++i) system.values[i] = matrix[i * size + i];
  return system;
}

}  // namespace deme::search
