// Wang and Bovik's universal quality index, with the whole image as a single window.
#pragma once

#include "reduce/operators/floats/moments.cuh"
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
  static constexpr bool IS_QUICK = true;
  int64_t count = 0;
  float centre_a = 0, centre_b = 0;
  // The sums of each image's offsets, of the squared offsets of both, and of their products.
  double a = 0, b = 0, squares = 0, products = 0;

  DEVICE CentredPair around(float other_a, float other_b) const {
    const double shift_a = double(centre_a) - other_a, shift_b = double(centre_b) - other_b;
    CentredPair moved{count, other_a, other_b};
    moved.a = fma(double(count), shift_a, a), moved.b = fma(double(count), shift_b, b);
    moved.squares = fma(shift_a, a + moved.a, fma(shift_b, b + moved.b, squares));
    moved.products = fma(shift_a, moved.b, fma(shift_b, a, products));
    return moved;
  }

  DEVICE void join(const CentredPair& next) {
    if (count == 0) centre_a = next.centre_a, centre_b = next.centre_b;
    const CentredPair moved = next.around(centre_a, centre_b);
    count += moved.count, a += moved.a, b += moved.b;
    squares += moved.squares, products += moved.products;
  }

  DEVICE void join_warp() {
    const int first = __ffs(__ballot_sync(WHOLE_WARP, count != 0)) - 1;
    *this =
        around(__shfl_sync(WHOLE_WARP, centre_a, first), __shfl_sync(WHOLE_WARP, centre_b, first));
    Add<int64_t> all{count};
    all.join_warp();
    count = all.value, a = warp_add(a), b = warp_add(b);
    squares = warp_add(squares), products = warp_add(products);
  }
};

DEVICE CentredPair in_doubles(Offsets<2> partial) {
  return {partial.count,
          partial.centres[0],
          partial.centres[1],
          to_double(partial.sums[0]),
          to_double(partial.sums[1]),
          to_double(partial.squares()),
          to_double(partial.products())};
}

struct FloatQualityIndex : Binary<float> {
  using Partial = CentredPair;
  using InFloats = MomentsInFloats<2>;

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
