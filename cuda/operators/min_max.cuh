// The least and the greatest value.
#pragma once

#include "operators/extremes.cuh"
#include "reduce/outputs.cuh"

template <class T>
struct MinMax : Extremes<T> {
  static DEVICE void finish(Pair<Min<T>, Max<T>> total, Outputs outputs) {
    const T least = total.first.value, greatest = total.second.value;
    // The ends are crossed only if every element was NaN. NPP then leaves the finite ends.
    const bool all_nan = std::is_floating_point_v<T> && least > greatest;
    outputs.store<T>(0, all_nan ? Ends<T>::GREATEST_FINITE : least);
    outputs.store<T>(1, all_nan ? Ends<T>::LEAST_FINITE : greatest);
  }
};
