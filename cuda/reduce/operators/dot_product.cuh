// Dot products. Complex operands are never conjugated.
#pragma once

#include "reduce/operators/floats/sums.cuh"

template <class A, class B = A>
struct DotProd : Binary<A, B>, Summing {
  // The width in bits of one term: a product, or for complex types the sum of two products.
  static constexpr int BITS = 8 * (sizeof(Part<A>) + sizeof(Part<B>)) + IS_COMPLEX<A>;
  using Real = If<IS_FLOAT<A>, Add<double>, ExactAdd<BITS>>;
  using Partial = If<IS_COMPLEX<B>, Pair<Real, Real>, Real>;
  using Number = decltype(Real::value);
  using InFloats = If<std::is_same_v<Part<A>, float>, DotProdInFloats<A, B>, void>;
  // NPP's 32f64f forms are exact for whole numbers up to 2^53, which is more than a pair holds.
  static constexpr bool OWES_DOUBLES = true;

  static DEVICE Number times(Register<Part<A>> a, Register<Part<B>> b) {
    using Product = If<IS_FLOAT<A>, double, If<std::is_same_v<A, Npp32u>, uint64_t, int64_t>>;
    return Product(a) * Product(b);
  }

  static DEVICE Partial lift(const Sample<A, B>& sample) {
    const auto a = sample.a;
    const auto b = sample.b;
    if constexpr (IS_COMPLEX<A>) {
      return {{times(a.re, b.re) - times(a.im, b.im)}, {times(a.re, b.im) + times(a.im, b.re)}};
    } else if constexpr (IS_COMPLEX<B>) {
      return {{times(a, b.re)}, {times(a, b.im)}};
    } else {
      return {times(a, b)};
    }
  }

  static constexpr bool PACKED = sizeof(A) == 1;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    static_assert(!L::MASKED);
    int sum = 0;
    unrolled<L::WORDS>([&](int i) { sum = dot<A>(lanes.a.at[i], lanes.b.at[i], sum); });
    return {sum};
  }
};
