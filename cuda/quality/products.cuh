// Two ways to sum the low-pass filter's products, which are floats, and round only the total.
#pragma once

#include "doubles.cuh"
#include "types.cuh"

struct DoubleSum {
  // The compiler can drop an addition to -0, but not one to +0.
  double sum = -0.0;

  static DEVICE DoubleSum of(float product) { return {product}; }

  DEVICE DoubleSum operator+(DoubleSum next) const { return {sum + next.sum}; }

  // Returns the sum of the lane that is `offset` lanes after this one.
  DEVICE DoubleSum of_lane(int offset) const {
    return {__shfl_sync(WHOLE_WARP, sum, threadIdx.x + offset)};
  }

  // Rounds the sum to a float. The argument is the number of its products.
  DEVICE float rounded(unsigned) const { return sum; }
};

// Each product is split into a multiple of UNIT, which is summed as an integer, and a remainder of
// at most half a unit. A float sums the remainders with an error below 2^-27, and nearly always
// with none, because those of pixels from 1 up are multiples of 2^-35.
struct SplitSum {
  // Adding GRID to a product between -80 and 176 rounds it to a multiple of UNIT. The pixels of all
  // scales lie between -150 and 400, and no weight is above 0.37.
  static constexpr float GRID = 336, UNIT = 0x1p-15f;
  // Each product adds the bits of GRID to `units` too.
  unsigned units = 0;
  float rest = -0.f;

  static DEVICE SplitSum of(float product) {
    const float rounded = product + GRID;
    return {__float_as_uint(rounded), product - (rounded - GRID)};
  }

  DEVICE SplitSum operator+(SplitSum next) const { return {units + next.units, rest + next.rest}; }

  DEVICE SplitSum of_lane(int offset) const {
    const int lane = threadIdx.x + offset;
    return {__shfl_sync(WHOLE_WARP, units, lane), __shfl_sync(WHOLE_WARP, rest, lane)};
  }

  DEVICE float rounded(unsigned count) const {
    return fmaf(int(units - count * __float_as_uint(GRID)), UNIT, rest);
  }
};

// On an H100, MSSSIM at 4096x4096 takes 360 microseconds with split sums.
using ProductSum = If<HAS_FAST_DOUBLES, DoubleSum, SplitSum>;
