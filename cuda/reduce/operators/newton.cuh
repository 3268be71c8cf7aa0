// Quotients and roots of doubles by Newton's method. They leave out the branches for subnormal
// numbers that make `/` and sqrt slow, and are off by at most about one ulp.
#pragma once

#include "types.cuh"

// Returns a / b for a normal b. The rough inverse has
// few bits, so its product with a short `a` is exact, and the result is rounded only once.
DEVICE double quotient(double a, double b) {
  double inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
  const double error = fma(-b, inverse, 1.), rough = a * inverse;
  return fma(rough, fma(error, error, error), rough);
}

// Returns roughly 1 / sqrt(x), in the high word alone.
DEVICE double rough_inverse_root(double x) {
  asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
  return x;
}

// Returns a / sqrt(b) for a normal b.
DEVICE double over_root(double a, double b) {
  const double inverse = rough_inverse_root(b);
  const double error = fma(-b, inverse * inverse, 1.), rough = a * inverse;
  return fma(rough * error, fma(error, 0.375, 0.5), rough);
}

// Returns the square root of an x that is neither negative nor subnormal.
DEVICE double root(double x) {
  const double inverse = rough_inverse_root(x), half = inverse / 2;
  double guess = x * inverse;
  unrolled<2>([&](int) { guess = fma(fma(-guess, guess, x), half, guess); });
  // 0, infinity and NaN are their own roots.
  return unsigned(__double2hiint(x) - 1) < 0x7fefffff ? guess : x;
}
