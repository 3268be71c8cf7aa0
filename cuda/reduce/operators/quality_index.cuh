// Wang and Bovik's universal quality index, with each image as one window.
#pragma once

#include "reduce/operators/norm.cuh"

// Twice the covariance is the two variances less that of the difference, so four sums serve.
template <class T>
struct QualityIndex : Binary<T> {
  using Linear = If<IS_FLOAT<T>, Add<double>, Add<int64_t>>;
  using Square = If<IS_FLOAT<T>, Add<double>, ExactAdd<16 * sizeof(T) + 1>>;
  // The sums of a and of b, and those of a^2 + b^2 and of (a - b)^2.
  using Partial = Pair<Pair<Linear, Linear>, Pair<Square, Square>>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const decltype(Square::value) a = sample.a, b = sample.b;
    return {{{a}, {b}}, {{a * a + b * b}, {(a - b) * (a - b)}}};
  }

  static constexpr bool PACKED = IS_PACKED<T>;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    const int64_t squares =
        L2<OfFirst<T>>::lift_words(lanes).value + L2<OfSecond<T>>::lift_words(lanes).value;
    return {{L1<OfFirst<T>>::lift_words(lanes), L1<OfSecond<T>>::lift_words(lanes)},
            {{squares}, {L2<OfDifference<T>>::lift_words(lanes).value}}};
  }

  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results& results) {
    using Number = If<IS_FLOAT<T>, double, int128_t>;
    const Number a = total.first.first.value, b = total.first.second.value, count = results.count;
    const Number squares = count * total.second.first.value, spread = squares - (a * a + b * b);
    const Number apart = count * total.second.second.value - (a - b) * (a - b);
    // Below this, the spread of floats is the rounding of their sums.
    if (IS_FLOAT<T> && to_double(spread) <= to_double(squares) * 0x1p-42) return NAN;
    return to_double(spread - apart) / to_double(spread) *
           (to_double(2 * a * b) / to_double(a * a + b * b));
  }
};
