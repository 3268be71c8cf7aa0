// The first kernel of a wide, flat integral image. A block moves along one row. At the left edge of
// each strip of WARP output columns, it stores the sum of the row's pixels up to there.
#pragma once

#include "integral/tables.cuh"
#include "packed.cuh"
#include "scan.cuh"

struct SumRows {
  static constexpr unsigned THREADS = INTEGRAL_THREADS, WARPS = THREADS / WARP;
  // The warps' totals are double-buffered, so that an iteration needs only one barrier.
  static constexpr unsigned SHARED_BYTES = 2 * WARPS * 4;

  // A thread takes an aligned chunk of as many pixels as a strip has columns. So each chunk holds
  // the edge of one strip, at the same place.
  using Chunk = Array<uint32_t, WARP / 4>;

  // Loads the chunk that starts at column `x`, which has wrapped around if it is negative. Pixels
  // outside the row are zero.
  static DEVICE Chunk load(const uint8_t* row, unsigned width, unsigned x) {
    if (x < width && x + WARP <= width) {
      const auto vectors = reinterpret_cast<const uint4*>(row + x);
      return reinterpret<Chunk>(Array<uint4, 2>{{vectors[0], vectors[1]}});
    }
    Chunk chunk{};
    if (x + WARP < width + WARP) {
      unrolled<WARP>([&](int i) {
        if (x + i < width) chunk.at[i / 4] |= row[x + i] << 8 * (i % 4);
      });
    }
    return chunk;
  }

  // Sums the terms of a chunk's first `count` pixels.
  template <class S>
  static DEVICE unsigned sum_of(const Chunk& chunk, int count) {
    unsigned sum = 0;
    unrolled<WARP / 4>([&](int i) {
      const uint32_t word = chunk.at[i] & __funnelshift_lc(~0u, 0, 8 * max(count - 4 * i, 0));
      sum = dot<Npp8u>(word, S::IS_SQUARED ? word : in_each<Npp8u>(1), sum);
    });
    return sum;
  }

  template <class S>
  static DEVICE void run(const IntegralParams& params, const Table& table, unsigned y,
                         uint4* space) {
    const auto row = element<const uint8_t>(params.source, y, 0);
    const unsigned width = params.source.width, before_edge = uintptr_t(row) % WARP;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    typename S::Parked carried = 0;
    Chunk chunk = load(row, width, threadIdx.x * WARP - before_edge);
    for (unsigned left = 0; left <= width; left += THREADS * WARP) {
      const auto of_warp = reinterpret_cast<unsigned*>(space) + left / (THREADS * WARP) % 2 * WARPS;
      const unsigned edge = left + threadIdx.x * WARP;
      const unsigned whole = sum_of<S>(chunk, WARP), part = sum_of<S>(chunk, before_edge);
      chunk = load(row, width, edge + THREADS * WARP - before_edge);
      const unsigned in_warp = scan_warp(whole);
      if (lane == WARP - 1) of_warp[warp] = in_warp;
      __syncthreads();
      const unsigned own = of_warp[lane % WARPS], through = scan_warp<WARPS>(own);
      const unsigned before = __shfl_sync(WHOLE_WARP, through - own, warp) + (in_warp - whole);
      if (edge != 0 && edge <= width)
        *parked_left<typename S::Parked>(table, y, edge) = carried + (before + part);
      carried += __shfl_sync(WHOLE_WARP, through, WARPS - 1);
    }
  }
};
