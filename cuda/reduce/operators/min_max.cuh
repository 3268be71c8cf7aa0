// The minimum and the maximum.
#pragma once

#include "reduce/operator.cuh"

template <class T>
struct MinMax : Unary<T> {
  using Partial = Pair<Min<T>, Max<T>>;
  static DEVICE Partial lift(const Sample<T>& sample) { return {{sample.a}, {sample.a}}; }

  struct Packed {
    PackedBest<T, true> least;
    PackedBest<T, false> greatest;
    template <class L>
    DEVICE void add(const L& lanes) {
      static_assert(!L::MASKED);
      unrolled<L::WORDS>([&](int i) { least.add(lanes.a.at[i]), greatest.add(lanes.a.at[i]); });
    }
    DEVICE Partial total() const { return {{least.best()}, {greatest.best()}}; }
  };
  using Accumulator = If<IS_PACKED<T>, Packed, void>;

  template <Statistic S>
  static DEVICE Register<T> evaluate(const Partial& total, const Results&) {
    // The minimum exceeds the maximum only if every element was NaN. NPP then writes the type's
    // finite limits.
    const bool all_nan = IS_FLOAT<T> && total.first.value > total.second.value;
    if (S == Statistic::Min) return all_nan ? Ends<T>::GREATEST_FINITE : total.first.value;
    return all_nan ? Ends<T>::LEAST_FINITE : total.second.value;
  }
};
