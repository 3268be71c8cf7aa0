// The first kernel of an integral image. A block moves down a strip of WARP columns. At the top of
// each band of BAND_ROWS rows, it stores the sum of each column's pixels above that band.
#pragma once

#include "integral/tables.cuh"
#include "prefetch.cuh"

// It sums for both tables at once, so that the source is read only once.
template <bool HAS_SQUARES>
DEVICE void sum_columns(const IntegralParams& params) {
  // In each iteration, or round, a warp sums this many adjacent bands, with a lane for each column.
  constexpr unsigned BANDS = 2, WARPS = INTEGRAL_THREADS / WARP, TABLES = 1 + HAS_SQUARES;
  constexpr unsigned ROUND_ROWS = WARPS * BANDS * BAND_ROWS;
  static_assert(BANDS * BAND_ROWS == WARP);
  // The warps' totals are double-buffered, so that a round needs only one barrier.
  __shared__ unsigned totals[2][TABLES][WARPS][WARP];
  const Image& source = params.source;
  const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, x = blockIdx.x * WARP + lane;
  const auto top_of = [&](unsigned round, int band) {
    return round * ROUND_ROWS + (warp * BANDS + band) * BAND_ROWS;
  };
  // No band lies below the last one, so its sums are not needed.
  const auto is_needed = [&](unsigned y) {
    return x < source.width && y + BAND_ROWS < source.height;
  };
  unsigned pixels[BANDS][BAND_ROWS] = {};
  const auto load = [&](unsigned round) {
    unrolled<BANDS>([&](int band) {
      if (is_needed(top_of(round, band)))
        load_band(pixels[band], source, top_of(round, band), x, BAND_ROWS);
    });
    if (const unsigned y = top_of(round + 1, 0) + lane; y < source.height) {
      prefetch(uintptr_t(element<uint8_t>(source, y, x - lane)));
    }
  };
  load(0);
  uint64_t above[TABLES] = {};
#pragma unroll 1
  for (unsigned round = 0; round * ROUND_ROWS + BAND_ROWS < source.height; ++round) {
    // A band that is not needed keeps stale pixels, which only reach sums that are not stored.
    unsigned through[TABLES][BANDS];
    unrolled<TABLES>([&](int table) {
      unsigned sum = 0;
      unrolled<BANDS>([&](int band) {
        for (unsigned pixel : pixels[band]) sum += table == 0 ? pixel : pixel * pixel;
        through[table][band] = sum;
      });
      totals[round % 2][table][warp][lane] = sum;
    });
    load(round + 1);
    __syncthreads();
    unrolled<TABLES>([&](int table) {
      unsigned before = 0, all = 0;
      unrolled<WARPS>([&](unsigned other) {
        if (other == warp) before = all;
        all += totals[round % 2][table][other][lane];
      });
      unrolled<BANDS>([&](int band) {
        if (!is_needed(top_of(round, band))) return;
        const uint64_t sum = above[table] + (before + through[table][band]);
        const Table& to = params.tables[table];
        const unsigned y = top_of(round, band) + BAND_ROWS;
        if (table == 1 && to.integrand == Integrand::Squares64f) {
          *parked_above<uint64_t>(to, y, x) = sum;
        } else {
          *parked_above<uint32_t>(to, y, x) = sum;
        }
      });
      above[table] += all;
    });
  }
}

extern "C" __global__ void __launch_bounds__(INTEGRAL_THREADS, 2)
    rnpp_IntegralColumns(const __grid_constant__ IntegralParams params) {
  params.has_squares ? sum_columns<true>(params) : sum_columns<false>(params);
}
