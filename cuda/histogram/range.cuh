// Histograms of 16-bit and 32-bit values, with arbitrary levels (bin boundaries).
//
// The range of the levels is divided into cells of equal width. A table in shared memory records
// how many levels lie before each cell, so a value is searched for only among the levels inside its
// own cell. Every lane takes the same number of search steps, because lanes that left the search at
// different times would stay diverged.
#pragma once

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
    return __ldca(reinterpret_cast<const Level*>(bins.levels) + index);
  }

  // A binary search that advances each index of `found` past the levels for which
  // `is_before(i, level)` holds, but not beyond `end(i)`. No index has to advance by more than
  // `most`.
  template <int N, class End, class IsBefore>
  static DEVICE void search(const Bins& bins, Array<unsigned, N>& found, unsigned most, End end,
                            IsBefore is_before) {
    for (unsigned step = 1u << (31 - __clz(most)); step != 0; step /= 2) {
      unrolled<N>([&](int i) {
        const unsigned next = found.at[i] + step;
        Level probe = 0;
        if (next <= end(i)) probe = level(bins, next - 1);
        if (next <= end(i) && is_before(i, probe)) found.at[i] = next;
      });
    }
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

 public:
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting& counting) {
    // The block's threads are divided among the channels, and each thread fills several cells.
    constexpr unsigned SHARE = THREADS / (CHANNELS == 1 ? 1 : COUNTED_CHANNELS),
                       OWN = CELLS / SHARE;
    const unsigned channel = threadIdx.x / SHARE, thread = threadIdx.x % SHARE;
    const Bins& bins = counting.channels[channel];
    const unsigned levels = bins.open == 0 ? 0 : bins.open + 1;
    auto& own = table<CHANNELS>(channel % CHANNELS);
    if (thread * WARP < levels) prefetch_near(bins.levels + thread * WARP * sizeof(Level));
    if (thread == SHARE - 1 && levels != 0) span(bins, own);
    __syncthreads();
    const unsigned cells = levels == 0 ? 0 : cell_count<CHANNELS>(bins);
    for (unsigned first = thread; first < cells; first += CELLS) {
      Array<unsigned, OWN> before{};
      search(
          bins, before, levels, [&](int) { return levels; },
          [&](int i, Level level) { return own.cell(bins, level) < first + i * SHARE; });
      unrolled<OWN>([&](int i) {
        own.cells[first + i * SHARE] = {before.at[i], level(bins, min(before.at[i], bins.open))};
      });
    }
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
      search(
          bins, found, own.crowd, [&](int i) { return ends[i]; },
          [&](int i, Level level) { return level <= values.at[i]; });
    }
    unrolled<N>([&](int i) { --found.at[i]; });
    return found;
  }
};
