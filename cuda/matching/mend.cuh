// Finds the scores of floats that the tensor kernel has marked, which the tall kernel then computes
// in floating point in a second launch.
#pragma once

#include "matching/fixed_point.cuh"
#include "matching/single.cuh"

// Scores the marked windows of the block's tile one by one, if they are few. Returns false if they
// are so many that it is faster to score the whole tile.
template <class Measure, int ROWS>
DEVICE bool mend_few(const MatchParams& p) {
  __shared__ uint32_t count;
  __shared__ uint2 places[MOST_SINGLE_MENDS];
  const uint32_t x = blockIdx.x * TILE_WIDTH + threadIdx.x, top = blockIdx.y * p.tile_rows;
  Column<uint32_t, ROWS> scores;
  if (x % p.channels < p.scored_channels) scores.load(p.scores, x, top);
  uint32_t marked = 0;
  unrolled<ROWS>(
      [&](int row) { marked |= (row < p.tile_rows && scores.samples[row] == MARK) << row; });
  if (threadIdx.x == 0) count = 0;
  if (!__syncthreads_or(marked)) return true;

  uint32_t at = atomicAdd(&count, __popc(marked));
  for (; marked != 0 && at < MOST_SINGLE_MENDS; marked &= marked - 1) {
    places[at++] = {x, top + __ffs(marked) - 1};
  }
  __syncthreads();
  if (count > MOST_SINGLE_MENDS) return false;
#pragma unroll 1
  for (uint32_t i = 0; i < count; ++i) {
    match_single<Measure>(p, places[i].x, places[i].y);
    __syncthreads();
  }
  return true;
}
