#pragma once

// Functions built from add, subtract, multiply, divide and square root alone. Unlike the C
// library's, they give the same bits on every machine. Each is within about 1e-15 of the true
// value.

namespace deme {

struct SineCosine {
  double sine;
  double cosine;
};

// Of an angle in turns: 1 is a full circle.
SineCosine SineCosineOfTurns(double turns);

// The natural logarithm of a positive, normal number.
double Logarithm(double x);

double HyperbolicTangent(double x);

// In radians, of a cosine from -1 to 1.
double ArcCosine(double cosine);

}  // namespace deme
