// Prefix sums over the lanes of a warp.
#pragma once

#include "types.cuh"

// Returns the inclusive prefix sum of `value` within each group of WIDTH lanes.
template <int WIDTH = WARP, class T>
DEVICE T scan_warp(T value) {
#pragma unroll
  for (int distance = 1; distance < WIDTH; distance *= 2) {
    const T before = __shfl_up_sync(WHOLE_WARP, value, distance, WIDTH);
    if (threadIdx.x % WIDTH >= distance) value += before;
  }
  return value;
}
