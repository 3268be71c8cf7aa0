// The second kernel of an integral image. A block integrates one band of BAND_ROWS rows from left
// to right, with one thread for each column.
#pragma once

#include "integral/tables.cuh"
#include "prefetch.cuh"
#include "scan.cuh"

struct ScanBand {
  static constexpr unsigned THREADS = INTEGRAL_THREADS, WARPS = THREADS / WARP;
  static_assert(WARPS == BAND_ROWS);
  // For each warp, shared memory holds the sums of the pixels to its left: one for each row of the
  // band, and then one for all rows above the band. It is double-buffered, so that a warp may start
  // on the next columns while other warps are still reading.
  static constexpr unsigned PITCH = BAND_ROWS + 4, SHARED_BYTES = 2 * WARPS * PITCH * 8;

  // Returns the sum of the terms in column `x` above the band at `top`.
  template <class S>
  static DEVICE typename S::Parked sum_above(const IntegralParams& params, const Table& table,
                                             unsigned top, unsigned x) {
    if (params.has_column_sums) return *parked_above<typename S::Parked>(table, top, x);
    unsigned sum = 0;
#pragma unroll 1
    for (unsigned y = 0; y < top; y += 2 * BAND_ROWS) {
      // Loading two bands at a time halves the waits.
      unsigned upper[BAND_ROWS], lower[BAND_ROWS] = {};
      load_band(upper, params.source, y, x, BAND_ROWS);
      if (y + BAND_ROWS < top) load_band(lower, params.source, y + BAND_ROWS, x, BAND_ROWS);
      unrolled<BAND_ROWS>([&](int row) { sum += S::term(upper[row]) + S::term(lower[row]); });
    }
    return sum;
  }

  template <class S>
  static DEVICE void run(const IntegralParams& params, const Table& table, unsigned band,
                         uint4* space) {
    using Sum = typename S::Sum;
    using Out = typename S::Out;
    const unsigned top = band * BAND_ROWS, rows = min(BAND_ROWS, params.source.height - top);
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const Out start = reinterpret<Out>(table.start);
    if (threadIdx.x <= rows && (threadIdx.x != 0 || top == 0)) {
      *element<Out>(table.image, top + threadIdx.x, 0) = start;
    }
    // Lanes 0 to 15 of warp r scan the warps' totals for row r of the band. Lanes 16 to 31 of warp
    // 0 scan their totals for the rows above the band.
    const bool scans = lane < WARPS || warp == 0;
    const unsigned scanned_row = lane < WARPS ? warp : BAND_ROWS;
    Sum carried = 0;
#pragma unroll 1
    for (unsigned left = 0; left < params.source.width; left += INTEGRAL_THREADS) {
      const auto of_warp =
          reinterpret_cast<Sum(*)[PITCH]>(space) + left / INTEGRAL_THREADS % 2 * WARPS;
      const unsigned x = left + threadIdx.x;
      unsigned in_warp[BAND_ROWS] = {};
      Sum sum = 0;
      if (x < params.source.width) {
        load_band(in_warp, params.source, top, x, rows);
        if (top != 0) sum = sum_above<S>(params, table, top, x);
      }
      // Prefetch the next iteration's columns. Each lane prefetches one row of its warp's columns.
      if (const unsigned next = x + INTEGRAL_THREADS; next < params.source.width) {
        if (lane < rows) prefetch(uintptr_t(element<uint8_t>(params.source, top + lane, next)));
        if (top != 0 && params.has_column_sums)
          prefetch(uintptr_t(parked_above<typename S::Parked>(table, top, next)));
      }
      if (__any_sync(WHOLE_WARP, x < params.source.width))
        S::scan_rows(in_warp), sum = scan_warp(sum);
      if (lane == WARP - 1) {
        unrolled<BAND_ROWS>([&](int row) { of_warp[warp][row] = in_warp[row]; });
        of_warp[warp][BAND_ROWS] = sum;
      }
      __syncthreads();
      const Sum own = scans ? of_warp[lane % WARPS][scanned_row] : 0;
      const Sum through = carried + scan_warp<WARPS>(own);
      if (scans) of_warp[lane % WARPS][scanned_row] = through - own;
      carried = __shfl_sync(WHOLE_WARP, through, WARPS - 1, WARPS);
      __syncthreads();
      if (x >= params.source.width) continue;
      if (top == 0) *element<Out>(table.image, 0, x + 1) = start;
      sum += of_warp[warp][BAND_ROWS];
      const Column<Out> column(table.image, top + 1, x + 1);
      unrolled<BAND_ROWS>([&](int row) {
        sum += of_warp[warp][row] + in_warp[row];
        store_if(row < rows, column[row], S::finish(sum, start));
      });
    }
  }
};
