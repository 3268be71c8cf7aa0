// The sum of logarithms.
#pragma once

#include "reduce/operator.cuh"

template <class T>
struct SumLn : Unary<T>, Summing {
  using Partial = Add<double>;
  static DEVICE Partial lift(const Sample<T>& sample) { return {log(double(sample.a))}; }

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

    DEVICE Partial total() const {
      if (negative) return {NAN};
      // Moving the product near 1 preserves the logarithm's precision, and a product of 1 gives
      // exactly 0.
      const bool low = product < M_SQRT1_2;
      return {log(low ? 2 * product : product) + (exponent - low) * M_LN2};
    }
  };
};
