// Sums and means.
#pragma once

#include "reduce/operators/floats/sums.cuh"

template <class T>
struct Sum : Unary<T>, Summing {
  using Real = If<IS_FLOAT<T>, Add<double>, ExactAdd<8 * sizeof(Part<T>)>>;
  using Partial = If<IS_COMPLEX<T>, Pair<Real, Real>, Real>;
  using InFloats = If<std::is_same_v<Part<T>, float>, SumInFloats<T>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    if constexpr (IS_COMPLEX<T>) {
      return {{sample.a.re}, {sample.a.im}};
    } else {
      return {sample.a};
    }
  }

  static constexpr bool PACKED = IS_PACKED<T>;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    int sum = 0;
    unrolled<L::WORDS>(
        [&](int i) { sum = dot<T>(lanes.a.at[i] & lanes.kept_bits(i), 0x01010101, sum); });
    return {sum};
  }
};

// Counts the elements that the mask selects.
template <class T>
struct Kept : Unary<T> {
  using Partial = Add<int64_t>;
  static DEVICE Partial lift(const Sample<T>&) { return {1}; }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    if (!L::MASKED) return {L::COUNT};
    // Each mask byte of a selected element is -1, so its product with -1 counts one byte.
    int bytes = 0;
    unrolled<L::WORDS>([&](int i) { bytes = dot<int8_t>(lanes.kept_bits(i), ~0u, bytes); });
    return {unsigned(bytes) / unsigned(sizeof(T))};
  }
};

// The mean of the elements that the mask selects, or 0 if it selects none.
template <class T>
struct MaskedMean : Both<Sum<T>, Kept<T>> {
  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results&) {
    return summarise<S>(total.first.value, total.second.value);
  }
};
