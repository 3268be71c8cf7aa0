// Means and standard deviations, in one pass.
#pragma once

#include "reduce/operators/floats/moments.cuh"
#include "reduce/operators/norm.cuh"
#include "reduce/operators/sum.cuh"

// The sums of integers and of their squares are exact, so the variance suffers no cancellation.
template <class T>
struct IntegerMoments : Both<Kept<T>, Both<Sum<T>, NormL2<T>>> {
  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results& results) {
    const int64_t count = max(total.first.value, int64_t(1)), sum = total.second.first.value;
    const int128_t squares = total.second.second.value;
    const double mean = double(sum) / count;
    if (S == Statistic::Mean) return mean;
    const int64_t divisor = S == Statistic::StdDev ? count : count - 1;
    if (S == Statistic::StdDev || results.scale_factor < 0) {
      return sqrt(to_double(count * squares - int128_t(sum) * sum) / (double(count) * divisor));
    }
    // For a signal, NPP measures the deviations from the rounded mean, and truncates the result.
    const int64_t centre = __double2ll_rn(mean);
    return floor(
        sqrt(to_double(squares + int128_t(centre) * (count * centre - 2 * sum)) / divisor));
  }
};

// The sums of the values' offsets from `centre`, and of the squared offsets (the shifted-data
// algorithm). The centre is one of the values, so a large common offset cancels before anything is
// squared.
struct Centred {
  static constexpr bool IS_QUICK = true;
  int64_t count = 0;
  double centre = 0, sum = 0, squares = 0;

  DEVICE Centred around(double other) const {
    const double shift = count == 0 ? 0 : centre - other, moved = fma(double(count), shift, sum);
    return {count, other, moved, fma(shift, sum + moved, squares)};
  }

  DEVICE void join(const Centred& next) {
    const Centred moved = next.around(count == 0 ? next.centre : centre);
    *this = {count + moved.count, moved.centre, sum + moved.sum, squares + moved.squares};
  }

  DEVICE void join_warp() {
    const int first = __ffs(__ballot_sync(WHOLE_WARP, count != 0)) - 1;
    *this = around(__shfl_sync(WHOLE_WARP, centre, first));
    Add<int64_t> all{count};
    all.join_warp();
    count = all.value;
    sum = warp_add(sum), squares = warp_add(squares);
  }
};

DEVICE Centred in_doubles(Offsets<1> partial) {
  return {partial.count, partial.centres[0], to_double(partial.sums[0]),
          to_double(partial.squares())};
}

template <class T>
struct FloatMoments : Unary<T> {
  using Partial = Centred;
  using InFloats = If<std::is_same_v<T, float>, MomentsInFloats<1>, void>;

  // An infinite centre would turn the offsets from it into NaN, so 0 takes its place.
  static DEVICE T centre_at(T value) { return isfinite(value) ? value : 0; }

  static DEVICE Partial lift(const Sample<T>& sample) {
    const double centre = centre_at(sample.a), offset = sample.a - centre;
    return {1, centre, offset, offset * offset};
  }

  class Accumulator {
    Centred partial;
    T centre = 0;

   public:
    template <class L>
    DEVICE void add(const L& lanes) {
      if (partial.count == 0) {
        T first = 0;
        unrolled<L::COUNT>([&](int i) {
          if (lanes.is_kept(L::COUNT - 1 - i)) first = lanes.a.element(L::COUNT - 1 - i);
        });
        partial.centre = centre = centre_at(first);
      }
      partial.count += Kept<T>::lift_words(lanes).value;
      unrolled<L::COUNT>([&](int i) {
        T value = lanes.a.element(i);
        // A masked-out element is replaced by the centre, so it adds nothing to the sums.
        if constexpr (L::MASKED) {
          const uint32_t kept = lanes.kept_bits(i);
          value = __uint_as_float((lanes.a.at[i] & kept) | (__float_as_uint(centre) & ~kept));
        }
        const double offset = value - partial.centre;
        partial.sum += offset, partial.squares = fma(offset, offset, partial.squares);
      });
    }
    DEVICE Partial total() const { return partial; }
  };

  template <Statistic S>
  static DEVICE double evaluate(const Centred& total, const Results&) {
    const double count = max(total.count, int64_t(1)), offset = total.sum / count;
    if (S == Statistic::Mean) return total.centre + offset;
    // Rounding can make a variance of zero slightly negative.
    const double spread = total.squares - total.sum * offset;
    return spread < 0 ? 0 : sqrt(spread / (S == Statistic::StdDev ? count : count - 1));
  }
};

template <class T>
using Moments = If<IS_FLOAT<T>, FloatMoments<T>, IntegerMoments<T>>;
