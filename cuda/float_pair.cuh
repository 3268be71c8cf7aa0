// Sums and products of floats that keep their rounding errors.
//
// Most GPUs run doubles at 1/32 or 1/64 of the rate of floats, and convert to and from doubles as
// slowly. A pair of floats has about 48 bits of precision at the rate of floats, but only a float's
// range of exponents.
#pragma once

// The number high + low, where low is far smaller than high.
struct FloatPair {
  float high, low;
};

// The exact sum, unless it overflows (Knuth's TwoSum).
inline __device__ FloatPair two_sum(float a, float b) {
  const float sum = a + b, b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// The exact product, unless it overflows or its low part underflows.
inline __device__ FloatPair two_product(float a, float b) {
  const float product = a * b;
  return {product, fmaf(a, b, -product)};
}
