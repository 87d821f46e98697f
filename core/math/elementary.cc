#include "core/math/elementary.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace deme {
namespace {

constexpr int kTerms = 10;
using Coefficients = std::array<double, kTerms>;

// 1/first!, -1/(first + 2)!, 1/(first + 4)!, ... for a `first` of 0 or 1.
constexpr Coefficients AlternatingFactorials(int first) {
  Coefficients terms{1};
  for (int i = 1; i < kTerms; ++i) {
    const int n = first + 2 * i;
    terms[i] = -terms[i - 1] / (n * (n - 1));
  }
  return terms;
}

constexpr Coefficients OddReciprocals() {
  Coefficients terms{};
  for (int i = 0; i < kTerms; ++i) terms[i] = 1.0 / (2 * i + 1);
  return terms;
}

constexpr Coefficients kCosine = AlternatingFactorials(0);
constexpr Coefficients kSine = AlternatingFactorials(1);
constexpr Coefficients kInverseTanh = OddReciprocals();

double Polynomial(const Coefficients& terms, double x) {
  double sum = terms.back();
#pragma GCC unroll 10
  for (int i = kTerms - 2; i >= 0; --i) sum = sum * x + terms[i];
  return sum;
}

// The series of asin(x) / x in x^2, dealt into three polynomials in x^6 that can be summed at once.
constexpr std::array<Coefficients, 3> ArcSineSeries() {
  std::array<Coefficients, 3> terms{};
  double binomial = 1;
  for (int i = 0; i < 3 * kTerms; ++i) {
    terms[i % 3][i / 3] = binomial / (2 * i + 1);
    binomial = binomial * (2 * i + 1) / (2 * i + 2);
  }
  return terms;
}

constexpr std::array<Coefficients, 3> kArcSine = ArcSineSeries();

// For x from -1/2 to 1/2.
double ArcSine(double x) {
  const double square = x * x;
  const auto part = [sixth = square * square * square](int i) {
    return Polynomial(kArcSine[i], sixth);
  };
  return x * (part(0) + square * (part(1) + square * part(2)));
}

}  // namespace

SineCosine SineCosineOfTurns(double turns) {
  const double quarters = 4 * turns;
  const auto nearest = static_cast<int64_t>(quarters + (quarters < 0 ? -0.5 : 0.5));
  const double angle = (quarters - static_cast<double>(nearest)) * (std::numbers::pi / 2);
  const double sine = angle * Polynomial(kSine, angle * angle);
  const double cosine = Polynomial(kCosine, angle * angle);
  const std::array<double, 4> by_quarter = {sine, cosine, -sine, -cosine};
  return {by_quarter[nearest & 3], by_quarter[(nearest + 1) & 3]};
}

double Logarithm(double x) {
  // Split x into a power of two and a factor between 1/sqrt(2) and sqrt(2).
  constexpr int kMantissaBits = 52;
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t power = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> kMantissaBits;
  const auto factor = std::bit_cast<double>(bits - (power << kMantissaBits));
  const double ratio = (factor - 1) / (factor + 1);
  return static_cast<double>(power) * std::numbers::ln2 +
         2 * ratio * Polynomial(kInverseTanh, ratio * ratio);
}

double HyperbolicTangent(double x) {
  if (std::abs(x) > 20) return std::copysign(1, x);
  int halvings = 0;
  for (; std::abs(x) > 1; ++halvings) x *= 0.5;
  // Lambert's continued fraction, to nine levels.
  const double s = x * x;
  double tangent = x * ((34459425 + 4729725 * s) + s * s * ((135135 + 990 * s) + s * s)) /
                   ((34459425 + 16216200 * s) + s * s * ((945945 + 13860 * s) + 45 * (s * s)));
  for (; halvings > 0; --halvings) tangent = 2 * tangent / (1 + tangent * tangent);
  return tangent;
}

double ArcCosine(double cosine) {
  if (std::abs(cosine) <= 0.5) return std::numbers::pi / 2 - ArcSine(cosine);
  const double acute = 2 * ArcSine(std::sqrt((1 - std::abs(cosine)) / 2));
  return cosine > 0 ? acute : std::numbers::pi - acute;
}

}  // namespace deme
