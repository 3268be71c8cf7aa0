// The sum of logarithms.
#pragma once

#include "reduce/operators/floats/product.cuh"
#include "reduce/operators/newton.cuh"

// Returns ln(mantissa * 2^exponent) for a mantissa that frexp gave. It has none of log's branches.
DEVICE double logarithm(double mantissa, int64_t exponent) {
  // Moving the mantissa near 1 preserves the logarithm's precision, and 1 gives exactly 0.
  const bool low = mantissa < M_SQRT1_2;
  const double near = low ? 2 * mantissa : mantissa, s = quotient(near - 1, near + 1);
  // The logarithm is 2 (s + s^3/3 + s^5/5 + ...), and s^2 is below 0.03.
  double series = 2. / 19;
  unrolled<9>([&](int i) { series = fma(series, s * s, 2. / (17 - 2 * i)); });
  const double sum = fma(s, series, (exponent - low) * M_LN2);
  return mantissa == 0 ? -INFINITY : mantissa < 0 ? NAN : mantissa == INFINITY ? INFINITY : sum;
}

DEVICE Add<double> in_doubles(const ProductOfPairs& partial) {
  if (partial.least <= 0) return {partial.least < 0 ? NAN : -INFINITY};
  return {logarithm(to_double(partial.mantissa) / 2, partial.exponent + 1)};
}

template <class T>
struct SumLn : Unary<T>, Summing {
  using Partial = Add<double>;
  using InFloats = If<sizeof(T) <= 4, ProductInFloats<T>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    int exponent;
    const double mantissa = frexp(double(sample.a), &exponent);
    return {logarithm(mantissa, exponent)};
  }

  // A logarithm per element would be slower than the memory traffic. This accumulator multiplies
  // the elements instead, keeps the product's exponent separately, and takes one logarithm at the
  // end.
  class Accumulator {
    double product = 1;
    int64_t exponent = 0;
    bool negative = false;

    DEVICE double split(double value) {
      int power;
      value = frexp(value, &power);
      exponent += power;
      return value;
    }

   public:
    template <class L>
    DEVICE void add(const L& lanes) {
      unrolled<L::COUNT>([&](int i) {
        const Register<T> value = lanes.a.element(i);
        negative |= value < 0;
        // Only doubles are split one by one: for narrower types, the product of a whole chunk stays
        // within a double's range.
        if constexpr (sizeof(T) == 8) {
          product *= split(value);
        } else if constexpr (IS_FLOAT<T>) {
          product *= value;
        } else if (i % 2 == 0) {
          product *= value * lanes.a.element(i + 1);
        }
      });
      product = split(product);
    }

    DEVICE Partial total() const { return {negative ? NAN : logarithm(product, exponent)}; }
  };
};
