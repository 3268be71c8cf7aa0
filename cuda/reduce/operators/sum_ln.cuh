// The sum of logarithms. A logarithm per element would be slower than the memory traffic, so this
// multiplies the elements instead, and takes the logarithm of the product.
#pragma once

#include "reduce/operator.cuh"
#include "reduce/operators/floats/pairs.cuh"

// The running product, as mantissa * 2^exponent. It is NaN if a factor was negative.
struct Product {
  static constexpr bool IS_QUICK = true;
  double mantissa = 1;
  Add<int64_t> exponent;

  static DEVICE Product of(double value) {
    int power;
    value = frexp(value, &power);
    return {value, {power}};
  }

  DEVICE void join(const Product& next) {
    const Product both = of(mantissa * next.mantissa);
    mantissa = both.mantissa, exponent.value += next.exponent.value + both.exponent.value;
  }

  DEVICE void join_warp() {
    unrolled<5>([&](int bit) { mantissa *= __shfl_xor_sync(WHOLE_WARP, mantissa, 1 << bit); });
    exponent.join_warp();
    join({});
  }
};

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

DEVICE Product in_doubles(const ProductOfPairs& partial) {
  if (partial.least <= 0) return {partial.least < 0 ? NAN : 0};
  return {to_double(partial.mantissa), {partial.exponent}};
}

template <class T>
struct SumLnInFloats : Unary<T> {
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

template <class T>
struct SumLn : Unary<T> {
  using Partial = Product;
  using InFloats = If<sizeof(T) <= 4, SumLnInFloats<T>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    return Product::of(sample.a < 0 ? NAN : double(sample.a));
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    Product product;
    bool negative = false;
    unrolled<L::COUNT>([&](int i) {
      const Register<T> value = lanes.a.element(i);
      negative |= value < 0;
      // Only doubles are split one by one: for narrower types, the product of a whole chunk stays
      // within a double's range.
      if constexpr (sizeof(T) == 8) {
        const Product factor = Product::of(value);
        product.mantissa *= factor.mantissa, product.exponent.join(factor.exponent);
      } else if constexpr (IS_FLOAT<T>) {
        product.mantissa *= value;
      } else if (i % 2 == 0) {
        product.mantissa *= value * lanes.a.element(i + 1);
      }
    });
    if (negative) product.mantissa = NAN;
    return product;
  }

  template <Statistic S>
  static DEVICE double evaluate(const Product& total, const Results&) {
    // Moving the mantissa near 1 preserves the logarithm's precision, and a product of 1 gives
    // exactly 0.
    const bool low = total.mantissa < M_SQRT1_2;
    return log(low ? 2 * total.mantissa : total.mantissa) + (total.exponent.value - low) * M_LN2;
  }
};
