// Arithmetic on pairs of floats, for the operators' forms in floats (see reduce/precision.cuh).
//
// A result is off by about 2^-46 of its operands' magnitudes. It is exact if the operands and the
// result are floats. An overflow, an infinity or a NaN makes every later sum NaN or infinite.
#pragma once

#include "float_pair.cuh"
#include "types.cuh"

// From this magnitude on, what underflow took from a sum of products is negligible.
constexpr float LEAST_SAFE = 0x1p-80f;

// Whether a result is finite, and either 0 or too large to have suffered from underflow.
DEVICE bool is_safe(float x) { return x == 0 || (fabsf(x) >= LEAST_SAFE && fabsf(x) < INFINITY); }

// The compiler drops an addition of -0, but not one of +0.
DEVICE FloatPair pair_of(float x) { return {x, -0.f}; }

// Returns the same number with the float nearest to it as `high`. This is Dekker's FastTwoSum.
DEVICE FloatPair normalised(FloatPair x) {
  const float high = x.high + x.low;
  return {high, x.low - (high - x.high)};
}

DEVICE FloatPair pair_of(unsigned x) { return normalised({float(x & ~0xffu), float(x & 0xff)}); }

DEVICE double to_double(FloatPair x) { return double(x.high) + x.low; }

DEVICE FloatPair magnitude(FloatPair x) { return {fabsf(x.high), x.high < 0 ? -x.low : x.low}; }

// The sum is not normalised, so a long chain of sums must normalise it every few terms.
DEVICE FloatPair operator+(FloatPair a, FloatPair b) {
  const FloatPair sum = two_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

DEVICE FloatPair operator*(FloatPair a, float b) {
  const FloatPair product = two_product(a.high, b);
  return {product.high, fmaf(a.low, b, product.low)};
}

DEVICE FloatPair operator*(FloatPair a, FloatPair b) {
  const FloatPair product = a * b.high;
  return {product.high, fmaf(a.high, b.low, product.low)};
}

// A square is rounded up, so that it never underflows to 0. A sum of squares that is 0 is exact.
DEVICE FloatPair square(float x) {
  const float high = __fmul_ru(x, x);
  return {high, __fmaf_ru(x, x, -high)};
}

DEVICE FloatPair square(FloatPair x) {
  const FloatPair of_high = square(x.high);
  return {of_high.high, __fmaf_ru(x.high + x.high, x.low, of_high.low)};
}

// Returns 1/x to within one ulp, for a normal x. A full division would spend as much time again on
// special cases.
DEVICE float reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

DEVICE float reciprocal_root(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Returns a - b * times, where the two nearly cancel.
DEVICE float remainder_of(FloatPair a, float b, float times) {
  return fmaf(-times, b, a.high) + a.low;
}

DEVICE float remainder_of(FloatPair a, FloatPair b, float times) {
  return fmaf(-times, b.low, remainder_of(a, b.high, times));
}

// Returns a / b, given `inverse`, which is roughly 1 / b. One Newton step rounds the high part
// correctly, so a quotient that is a float has a low part of exactly 0.
template <class Divisor>
DEVICE FloatPair quotient(FloatPair a, Divisor b, float inverse) {
  const float rough = a.high * inverse, high = fmaf(remainder_of(a, b, rough), inverse, rough);
  return {high, remainder_of(a, b, high) * inverse};
}

// Returns the square root in the same way, or NaN if x is not safe.
DEVICE FloatPair root(FloatPair x) {
  const float inverse = x.high >= LEAST_SAFE ? reciprocal_root(x.high) : x.high == 0 ? 0 : NAN;
  const float rough = x.high * inverse, half = inverse / 2;
  const float high = fmaf(remainder_of(x, rough, rough), half, rough);
  return {high, remainder_of(x, high, high) * half};
}
