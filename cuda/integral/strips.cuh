// The second kernel of a wide, flat integral image. A warp integrates a strip of WARP output
// columns from top to bottom, one band at a time, with one lane for each column.
#pragma once

#include "integral/tables.cuh"

struct ScanStrip {
  static constexpr unsigned THREADS = STRIP_THREADS, SHARED_BYTES = sizeof(uint4);

  // What a lane loads for a band: its pixel of each row, and the sum to the left of the strip in
  // the row whose index is the lane's. That sum includes the pixel of lane 0.
  template <class S>
  struct Band {
    unsigned pixels[BAND_ROWS] = {};
    typename S::Parked left = 0;

    DEVICE Band(const IntegralParams& params, const Table& table, unsigned top, unsigned column) {
      const unsigned lane = column % WARP, height = params.source.height;
      if (lane != 0 && column <= params.source.width) {
        load_band(pixels, params.source, top, column - 1, height - top);
      }
      if (column >= WARP && lane < BAND_ROWS && top + lane < height) {
        left = *parked_left<typename S::Parked>(table, top + lane, column - lane);
      }
    }
  };

  template <class S>
  static DEVICE void run(const IntegralParams& params, const Table& table, unsigned block, uint4*) {
    using Out = typename S::Out;
    const unsigned column = block * THREADS + threadIdx.x, height = params.source.height;
    if (column / WARP * WARP > params.source.width) return;
    const bool writes = column <= params.source.width;
    const Out start = reinterpret<Out>(table.start);
    Band<S> next(params, table, 0, column);
    if (writes) *element<Out>(table.image, 0, column) = start;
    typename S::Sum sum = 0;
#pragma unroll 1
    for (unsigned top = 0; top < height; top += BAND_ROWS) {
      Band<S> band = next;
      // Lane 0 will overwrite the sums that the other lanes have loaded.
      __syncwarp();
      if (top + BAND_ROWS < height) next = Band<S>(params, table, top + BAND_ROWS, column);
      S::scan_rows(band.pixels);
      const Column<Out> output(table.image, top + 1, column);
      const int rows = writes ? height - top : 0;
      unrolled<BAND_ROWS>([&](int row) {
        sum += __shfl_sync(WHOLE_WARP, band.left, row), sum += band.pixels[row];
        store_if(row < rows, output[row], S::finish(sum, start));
      });
    }
  }
};
