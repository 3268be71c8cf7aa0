// The first kernel of an integral image. A block moves down a strip of columns. At the top of each
// band of BAND_ROWS rows, it stores the sum of each column's pixels above that band.
#pragma once

#include "integral/tables.cuh"
#include "scan.cuh"

struct SumColumns {
  // A thread sums four columns (one word) over one band. Each iteration, or round, covers 32 bands,
  // so that a warp can scan a column with one lane for each band.
  static constexpr unsigned WORDS = STRIP_COLUMNS / 4, ROUND_ROWS = WARP * BAND_ROWS;
  static_assert(WORDS * WARP == INTEGRAL_THREADS);

  // Loads four pixels from column `x` of each row of the band at `y`. Pixels past the end of a row
  // are zero.
  static DEVICE Array<uint32_t, BAND_ROWS> load(const IntegralParams& params, unsigned y,
                                                unsigned x) {
    Array<uint32_t, BAND_ROWS> words{};
    // No band lies below the last one, so its sums are not needed.
    if (y + BAND_ROWS >= params.source.height) return words;
    const auto pixels = [&](int row) { return element<const uint8_t>(params.source, y + row, x); };
    if ((params.source.origin | params.source.step) % 4 == 0 && x + 4 <= params.source.width) {
      unrolled<BAND_ROWS>(
          [&](int row) { words.at[row] = *reinterpret_cast<const uint32_t*>(pixels(row)); });
    } else {
      unrolled<4>([&](int i) {
        if (x + i >= params.source.width) return;
        unrolled<BAND_ROWS>([&](int row) { words.at[row] |= pixels(row)[i] << 8 * i; });
      });
    }
    return words;
  }

  template <class S>
  static DEVICE void run(const IntegralParams& params, const Table& table, unsigned strip,
                         uint4* space) {
    const auto of_band = reinterpret_cast<unsigned (*)[STRIP_COLUMNS + 1]>(space);
    const unsigned word = threadIdx.x % WORDS, band = threadIdx.x / WORDS,
                   left = strip * STRIP_COLUMNS;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const unsigned own = threadIdx.x % STRIP_COLUMNS;
    typename S::Column above = 0;
    auto words = load(params, band * BAND_ROWS, left + 4 * word);
    for (unsigned top = 0; top + BAND_ROWS < params.source.height; top += ROUND_ROWS) {
      unrolled<4>([&](int i) {
        unsigned sum = 0;
        unrolled<BAND_ROWS>([&](int row) { sum += S::term(words.at[row] >> 8 * i & 0xff); });
        of_band[band][4 * word + i] = sum;
      });
      words = load(params, top + ROUND_ROWS + band * BAND_ROWS, left + 4 * word);
      __syncthreads();
      unrolled<4>(
          [&](int i) { of_band[lane][4 * warp + i] = scan_warp(of_band[lane][4 * warp + i]); });
      __syncthreads();
      unrolled<4>([&](int i) {
        const unsigned summed = 4 * (threadIdx.x / STRIP_COLUMNS) + i,
                       y = top + (summed + 1) * BAND_ROWS;
        if (y < params.source.height && left + own < params.source.width) {
          *S::column(table, y, left + own) = above + of_band[summed][own];
        }
      });
      above += of_band[WARP - 1][own];
      __syncthreads();
    }
  }

  static constexpr unsigned SHARED_BYTES = WARP * (STRIP_COLUMNS + 1) * 4;
};
