// The product of the elements in a pair of floats, for the sum of their logarithms.
#pragma once

#include "reduce/operator.cuh"
#include "reduce/operators/floats/pairs.cuh"

// The running product in floats. It ignores the factors' signs and takes them all for normal
// numbers, and `least` tells whether they were.
struct ProductOfPairs {
  static constexpr bool IS_QUICK = false;
  FloatPair mantissa{1, 0};
  int exponent = 0;
  float least = INFINITY;

  // Moves the exponent of `value` to `exponent`, and returns its mantissa, which is from 1 to 2.
  DEVICE float split(float value) {
    exponent += int(__float_as_uint(value) >> 23) - 127;
    return __uint_as_float(and_xor(__float_as_uint(value), 0x007fffff, 0x3f800000));
  }

  DEVICE void multiply(float factor) {
    mantissa = mantissa * split(factor), least = min(least, factor);
    // This changes nothing, unless the factor is infinite or NaN.
    mantissa.low = fmaf(factor, 0, mantissa.low);
  }

  DEVICE void join(const ProductOfPairs& next) {
    const FloatPair both = normalised(mantissa * next.mantissa);
    const float scale = __uint_as_float(0x7f000000 - (__float_as_uint(both.high) & 0x7f800000));
    mantissa = {split(both.high), both.low * scale};
    exponent += next.exponent, least = min(least, next.least);
  }
};

DEVICE bool is_trusted(const ProductOfPairs& partial) {
  return isfinite(partial.mantissa.low) && (partial.least <= 0 || partial.least >= 0x1p-126f);
}

template <class T>
struct ProductInFloats : Unary<T> {
  using Partial = ProductOfPairs;

  static DEVICE Partial lift(const Sample<T>& sample) {
    Partial product;
    product.multiply(sample.a);
    return product;
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    Partial product;
    unrolled<L::COUNT>([&](int i) { product.multiply(lanes.a.element(i)); });
    return product;
  }
};
