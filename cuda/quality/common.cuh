// The helpers that the kernels of NPP's metrics share with those of the standard ones, which are in
// `cuda/fidelity/`.
#pragma once

#include "float_pair.cuh"
#include "types.cuh"

DEVICE unsigned div_ceil(unsigned count, unsigned each) { return (count + each - 1) / each; }

// Returns the index of this block's pair. The grid may have a few more indices than there are
// pairs.
DEVICE unsigned pair_of_block() { return blockIdx.z * gridDim.y + blockIdx.y; }

// Calls `visit(column, y)` for this thread's cells of a grid, in a grid-stride loop.
template <class Visit>
DEVICE void for_own_cells(unsigned across, unsigned height, unsigned first, unsigned threads,
                          Visit visit) {
  if (across == 0) return;
#pragma unroll 1
  for (unsigned column = first % across, y = first / across; y < height;) {
    visit(column, y);
    column += threads % across, y += threads / across;
    if (column >= across) column -= across, ++y;
  }
}

// A compensated sum that `block.cuh` can merge: `low` collects the rounding errors of `high`. Most
// GPUs are slow at doubles, so only a block's total becomes one.
struct TermSum {
  static constexpr bool IS_QUICK = false;
  float high = 0, low = -0.f;
  DEVICE void join(const TermSum& next) {
    const FloatPair sum = two_sum(high, next.high);
    high = sum.high, low += next.low + sum.low;
  }
  DEVICE double value() const { return double(high) + low; }
};
