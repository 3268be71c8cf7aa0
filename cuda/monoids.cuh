// Partial results. Each type starts as its identity, and has
//   join(next)   to take in a later partial result, and
//   join_warp()  after which the warp's first lane holds the join of all its lanes.
#pragma once

#include "types.cuh"

// The greatest value of the warp's lanes, in every lane. No value may be NaN.
DEVICE int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(WHOLE_WARP, value);
#else
  unrolled<5>([&](int bit) { value = max(value, __shfl_xor_sync(WHOLE_WARP, value, 1 << bit)); });
  return value;
#endif
}

DEVICE float warp_max(float value) {
  // Flipping a negative float's other bits orders floats as integers, and undoes itself.
  const auto flip = [](int bits) { return bits ^ (bits >> 31 & INT32_MAX); };
  return __int_as_float(flip(warp_max(flip(__float_as_int(value)))));
}

DEVICE double warp_max(double value) {
  const int negative = __double2hiint(value) >> 31;
  const int high = __double2hiint(value) ^ (negative & INT32_MAX);
  const int low = __double2loint(value) ^ negative ^ INT32_MIN;
  const int top = warp_max(high);
  const int rest = warp_max(high == top ? low : INT32_MIN);
  return __hiloint2double(top ^ (top >> 31 & INT32_MAX), rest ^ (top >> 31) ^ INT32_MIN);
}

template <class T>
DEVICE T warp_min(T value) {
  if constexpr (std::is_integral_v<T>) {
    return ~warp_max(~value);
  } else {
    return -warp_max(-value);
  }
}

// The least value so far. A NaN never replaces it.
template <class T>
struct Min {
  Register<T> value = Ends<T>::TOP;
  DEVICE void join(Min next) { value = min(value, next.value); }
  DEVICE void join_warp() { value = warp_min(value); }
};

// The greatest value so far. A NaN never replaces it.
template <class T>
struct Max {
  Register<T> value = Ends<T>::BOTTOM;
  DEVICE void join(Max next) { value = max(value, next.value); }
  DEVICE void join_warp() { value = warp_max(value); }
};

// Two partial results side by side.
template <class A, class B>
struct Pair {
  A first;
  B second;
  DEVICE void join(const Pair& next) { first.join(next.first), second.join(next.second); }
  DEVICE void join_warp() { first.join_warp(), second.join_warp(); }
};

// One partial result for each channel.
template <class Partial, int CHANNELS>
struct PerChannel {
  Partial at[CHANNELS];
  DEVICE void join(const PerChannel& next) {
    unrolled<CHANNELS>([&](int channel) { at[channel].join(next.at[channel]); });
  }
  DEVICE void join_warp() {
    unrolled<CHANNELS>([&](int channel) { at[channel].join_warp(); });
  }
};
