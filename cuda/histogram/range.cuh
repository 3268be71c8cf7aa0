// Histograms of 16-bit and 32-bit values, with arbitrary levels (bin boundaries).
//
// The range of the levels is divided into cells of equal width. A table in shared memory records
// how many levels lie before each cell, so a value is searched for only among the levels inside its
// own cell.
#pragma once

#include "histogram/search.cuh"
#include "histogram/tally.cuh"

template <class T>
class RangeBins : public Direct {
  using Level = If<IS_FLOAT<T>, float, int>;

  struct alignas(8) Cell {
    unsigned before;
    // The first level that is not before this cell, or the last level if there is none.
    Level next;
  };

  // A single channel with many levels may use the shared memory of all four channels' tables.
  template <int CHANNELS>
  static constexpr unsigned MOST_CELLS = CHANNELS == 1 ? COUNTED_CHANNELS * CELLS : CELLS;

  template <int CHANNELS>
  static DEVICE unsigned cell_count(const Bins& bins) {
    return bins.open < CELLS ? CELLS : MOST_CELLS<CHANNELS>;
  }

  template <int CHANNELS>
  struct Table {
    Cell cells[MOST_CELLS<CHANNELS> + 1];
    float base, scale;
    // The largest number of levels in one cell, or 0 if no cell has more than one.
    unsigned crowd;

    // Returns a value's cell. The mapping is monotonic for any base and scale. NaN maps to cell 0.
    DEVICE unsigned cell(const Bins& bins, float value) const {
      return min(__float2uint_rz((value - base) * scale), cell_count<CHANNELS>(bins) - 1);
    }
  };

  template <int CHANNELS>
  static DEVICE Table<CHANNELS>& table(int channel) {
    __shared__ Table<CHANNELS> tables[CHANNELS];
    return tables[channel];
  }

  static DEVICE Level level(const Bins& bins, unsigned index) {
    return level_at<Level>(bins, index);
  }

  // Chooses the range that the cells cover. The first and the last level are often far out, to
  // catch all other values, so the cells span only the inner levels.
  template <int CHANNELS>
  static DEVICE void span(const Bins& bins, Table<CHANNELS>& table) {
    const unsigned outer = bins.open > 2, cells = cell_count<CHANNELS>(bins);
    const float base = max(float(level(bins, outer)), float(Ends<T>::LEAST_FINITE));
    const float top = min(float(level(bins, bins.open - outer)), float(Ends<T>::GREATEST_FINITE));
    // A margin of a few cells on each side keeps the outer levels out of the inner levels' cells.
    const float margin = (top - base) * (1.f / 128), scale = cells / (top - base + 2 * margin);
    table.base = base - margin, table.scale = scale > 0 && scale < INFINITY ? scale : 0;
    table.crowd = 0;
    table.cells[cells].before = bins.open + 1;
  }

  // Fills the cells, in equal shares for the channel's warps. Each lane first searches all levels
  // for both ends of a few adjacent cells. That leaves only a few levels to search for each cell.
  template <int CHANNELS>
  static DEVICE void fill(const Bins& bins, Table<CHANNELS>& table, unsigned thread) {
    constexpr unsigned SHARE = CHANNEL_THREADS<CHANNELS>, AT_ONCE = CELLS / SHARE;
    const unsigned levels = bins.open + 1, lane = thread % WARP;
    const unsigned own = cell_count<CHANNELS>(bins) / SHARE, own_bits = __ffs(own) - 1;
    Array<unsigned, 2> bounds{};
    search<Level>(
        bins, bounds, levels, [&](int) { return levels; },
        [&](int i, Level level) { return table.cell(bins, level) < (thread + i) * own; });
    for (unsigned done = 0; done < own; done += AT_ONCE) {
      const auto cell = [&](int i) { return (thread - lane) * own + (done + i) * WARP + lane; };
      Array<unsigned, AT_ONCE> before;
      unsigned ends[AT_ONCE];
      int most = 1;
      unrolled<AT_ONCE>([&](int i) {
        before.at[i] = __shfl_sync(WHOLE_WARP, bounds.at[0], cell(i) >> own_bits);
        ends[i] = __shfl_sync(WHOLE_WARP, bounds.at[1], cell(i) >> own_bits);
        most = max(most, int(ends[i] - before.at[i]));
      });
      search<Level>(
          bins, before, most, [&](int i) { return ends[i]; },
          [&](int i, Level level) { return table.cell(bins, level) < cell(i); });
      unrolled<AT_ONCE>([&](int i) {
        table.cells[cell(i)] = {before.at[i], level(bins, min(before.at[i], bins.open))};
      });
    }
  }

 public:
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting& counting) {
    // The block's threads are divided among the channels, and each thread fills several cells.
    constexpr unsigned SHARE = CHANNEL_THREADS<CHANNELS>;
    const unsigned channel = threadIdx.x / SHARE, thread = threadIdx.x % SHARE;
    const Bins& bins = counting.channels[channel];
    const unsigned levels = bins.open == 0 ? 0 : bins.open + 1;
    auto& own = table<CHANNELS>(channel % CHANNELS);
    if (thread * WARP < levels) prefetch_near(bins.levels + thread * WARP * sizeof(Level));
    if (thread == SHARE - 1 && levels != 0) span(bins, own);
    __syncthreads();
    const unsigned cells = levels == 0 ? 0 : cell_count<CHANNELS>(bins);
    if (cells != 0) fill(bins, own, thread);
    __syncthreads();
    int crowd = 0;
    for (unsigned cell = thread; cell < cells; cell += SHARE) {
      crowd = max(crowd, int(own.cells[cell + 1].before - own.cells[cell].before));
    }
    if (crowd > 1) atomicMax(&own.crowd, crowd);
  }

  template <int CHANNELS, int N>
  static DEVICE Array<unsigned, N> find(const Bins& bins, int channel,
                                        const Array<Level, N>& values) {
    const auto& own = table<CHANNELS>(channel);
    const Cell* cells[N];
    unrolled<N>([&](int i) { cells[i] = own.cells + own.cell(bins, values.at[i]); });
    // Count the levels that are at or below each value. The value's bin is that count minus 1.
    Array<unsigned, N> found;
    if (own.crowd == 0) {
      unrolled<N>([&](int i) {
        const auto cell = reinterpret<Cell>(*reinterpret_cast<const uint2*>(cells[i]));
        found.at[i] = cell.before + (cell.next <= values.at[i]);
      });
    } else {
      unsigned ends[N];
      unrolled<N>([&](int i) { found.at[i] = cells[i][0].before, ends[i] = cells[i][1].before; });
      search<Level>(
          bins, found, own.crowd, [&](int i) { return ends[i]; },
          [&](int i, Level level) { return level <= values.at[i]; });
    }
    unrolled<N>([&](int i) { --found.at[i]; });
    return found;
  }
};
