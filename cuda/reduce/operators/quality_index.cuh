// Wang and Bovik's universal quality index, with the whole image as a single window.
#pragma once

#include "reduce/operators/norm.cuh"

// The sums of integers are exact. Four sums are enough, because
// 2 cov(a, b) = var(a) + var(b) - var(a - b).
template <class T>
struct IntegerQualityIndex : Binary<T> {
  using Square = ExactAdd<16 * sizeof(T) + 1>;
  // The sums of a and of b, and those of a^2 + b^2 and of (a - b)^2.
  using Partial = Pair<Pair<Add<int64_t>, Add<int64_t>>, Pair<Square, Square>>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const int64_t a = sample.a, b = sample.b;
    return {{{a}, {b}}, {{a * a + b * b}, {(a - b) * (a - b)}}};
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    const int64_t squares =
        L2<OfFirst<T>>::lift_words(lanes).value + L2<OfSecond<T>>::lift_words(lanes).value;
    return {{L1<OfFirst<T>>::lift_words(lanes), L1<OfSecond<T>>::lift_words(lanes)},
            {{squares}, {L2<OfDifference<T>>::lift_words(lanes).value}}};
  }

  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results& results) {
    const int128_t a = total.first.first.value, b = total.first.second.value, count = results.count;
    const int128_t spread = count * total.second.first.value - (a * a + b * b);
    const int128_t apart = count * total.second.second.value - (a - b) * (a - b);
    return to_double(spread - apart) / to_double(spread) *
           (to_double(2 * a * b) / to_double(a * a + b * b));
  }
};

// Sums of the offsets of two images from their values at one pixel, the centre. A large common
// offset cancels before anything is squared, and a constant image has a variance of exactly 0.
struct CentredPair {
  static constexpr bool IS_QUICK = false;
  int64_t count = 0;
  float centre_a = 0, centre_b = 0;
  // The sums of each image's offsets, of the squared offsets of both, and of their products.
  double a = 0, b = 0, squares = 0, products = 0;

  DEVICE void join(const CentredPair& next) {
    if (count == 0) centre_a = next.centre_a, centre_b = next.centre_b;
    const double shift_a = double(next.centre_a) - centre_a,
                 shift_b = double(next.centre_b) - centre_b;
    const double moved_a = fma(double(next.count), shift_a, next.a);
    const double moved_b = fma(double(next.count), shift_b, next.b);
    squares += fma(shift_a, next.a + moved_a, fma(shift_b, next.b + moved_b, next.squares));
    products += fma(shift_a, moved_b, fma(shift_b, next.a, next.products));
    count += next.count, a += moved_a, b += moved_b;
  }
};

struct FloatQualityIndex : Binary<float> {
  using Partial = CentredPair;

  // The sample is its own centre. Its offset is therefore 0, or NaN if the value is not finite.
  static DEVICE Partial lift(const Sample<float>& sample) {
    return {1, sample.a, sample.b, sample.a - sample.a, sample.b - sample.b};
  }

  struct Accumulator {
    CentredPair sums;

    template <class L>
    DEVICE void add(const L& lanes) {
      if (sums.count == 0) sums.centre_a = lanes.a.element(0), sums.centre_b = lanes.b.element(0);
      sums.count += L::COUNT;
      unrolled<L::COUNT>([&](int i) {
        const double a = double(lanes.a.element(i)) - sums.centre_a;
        const double b = double(lanes.b.element(i)) - sums.centre_b;
        sums.a += a, sums.b += b;
        sums.squares = fma(a, a, fma(b, b, sums.squares)), sums.products = fma(a, b, sums.products);
      });
    }
    DEVICE Partial total() const { return sums; }
  };

  template <Statistic S>
  static DEVICE double evaluate(const CentredPair& total, const Results&) {
    const double offset_a = total.a / total.count, offset_b = total.b / total.count;
    const double spread = total.squares - (total.a * offset_a + total.b * offset_b);
    const double together = total.products - total.a * offset_b;
    const double a = total.centre_a + offset_a, b = total.centre_b + offset_b;
    return 2 * together / spread * (2 * a * b / (a * a + b * b));
  }
};

template <class T>
using QualityIndex = If<IS_FLOAT<T>, FloatQualityIndex, IntegerQualityIndex<T>>;
