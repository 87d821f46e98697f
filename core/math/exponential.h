#pragma once

// Like those of elementary.h, these give the same bits on every machine.

namespace deme {

// Within about 1e-15 of the true value. An `x` beyond -700 or 700 counts as that.
double Exponential(double x);

// `base` is not negative, and `exponent` is positive.
double Power(double base, double exponent);

}  // namespace deme
