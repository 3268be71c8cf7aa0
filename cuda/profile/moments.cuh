// The sums from which a ring's mean and standard deviation follow.
#pragma once

#include "reduce/operators/floats/pairs.cuh"

struct ProfileData {
  int pixels;
  float mean, deviation;
};

// The sums of some values' offsets from a centre, and of the squared offsets (the shifted-data
// algorithm). The centre is one of the values, so a large common offset cancels before anything is
// squared. `Number` is FloatPair or double.
template <class Number>
struct Offsets {
  int64_t count;
  Number sum, squares;

  DEVICE void join(const Offsets& next) {
    *this = {count + next.count, sum + next.sum, squares + next.squares};
  }
};

// Each `evaluate` takes the sums of at least one value.
DEVICE ProfileData evaluate(const Offsets<double>& total, float centre) {
  const double share = 1.0 / total.count, offset = total.sum / total.count;
  const double spread = total.squares - total.sum * offset;
  // Rounding can make a variance of zero slightly negative.
  return {int(min(total.count, int64_t(INT32_MAX))), float(centre + offset),
          spread < 0 ? 0 : float(sqrt(spread * share))};
}

DEVICE ProfileData evaluate(const Offsets<FloatPair>& total, float centre) {
  const float count = int(total.count), share = reciprocal(count);
  const auto mean_of = [&](FloatPair sum) {
    return quotient(two_sum(sum.high, sum.low), count, share);
  };
  const FloatPair offset_squared = square(mean_of(total.sum));
  const FloatPair variance =
      normalised(mean_of(total.squares) + FloatPair{-offset_squared.high, -offset_squared.low});
  return {int(total.count), mean_of(two_product(centre, count) + total.sum).high,
          variance.high > 0 ? root(variance).high : 0};
}

// Accumulates one thread's values.
template <class Number>
class Accumulator {
  static constexpr bool IS_PAIR = std::is_same_v<Number, FloatPair>;
  // The low halves of the pairs collect rounding errors of their own, which grow with the count.
  static constexpr int MOST_PAIR_VALUES = 4096;
  float largest_offset = 0;

  DEVICE Number offset(float value, float from) {
    if constexpr (IS_PAIR) {
      const FloatPair difference = two_sum(value, -from);
      largest_offset = fmaxf(largest_offset, fabsf(difference.high));
      return difference;
    } else {
      return double(value) - from;
    }
  }

 public:
  Offsets<Number> total{};
  float centre = 0;

  // Announces `count` values, the first of which is `first`. Each must then be passed to `add`.
  DEVICE void expect(int count, float first) {
    // An infinite centre would turn the offsets from it into NaN, so 0 takes its place.
    if (total.count == 0 && isfinite(first)) centre = first;
    total.count += count;
  }

  DEVICE void add(float value) {
    const Number own = offset(value, centre);
    if constexpr (IS_PAIR) {
      const FloatPair sum = two_sum(total.sum.high, own.high);
      total.sum = {sum.high, total.sum.low + (sum.low + own.low)};
      // `lost` is exact unless this square exceeds the sum of all earlier ones. Such a square adds
      // to the variance too, so the error is no more than a rounding of the variance.
      const float squares = fmaf(own.high, own.high, total.squares.high);
      const float lost = fmaf(own.high, own.high, total.squares.high - squares);
      total.squares = {squares, total.squares.low + fmaf(2 * own.high, own.low, lost)};
    } else {
      total.sum += own, total.squares = fma(own, own, total.squares);
    }
  }

  DEVICE void move_centre(float to) {
    if (total.count == 0) return;
    const Number shift = offset(centre, to);
    const Number count{If<IS_PAIR, float, double>(If<IS_PAIR, int, int64_t>(total.count))};
    const Number moved = total.sum + count * shift;
    total = {total.count, moved, total.squares + shift * (total.sum + moved)};
    centre = to;
  }

  // Whether the sums are accurate, and can be added to those of other threads. Pairs of floats are
  // not if the centre or the squares come near either end of a float's range, or if a value is not
  // finite.
  DEVICE bool is_accurate() const {
    if constexpr (IS_PAIR) {
      return total.count <= MOST_PAIR_VALUES && total.squares.high < 0x1p100f &&
             fabsf(centre) < 0x1p100f && (centre == 0 || fabsf(centre) > 0x1p-80f) &&
             (largest_offset == 0 || largest_offset > 0x1p-25f);
    } else {
      return true;
    }
  }
};
