// Histograms of wide values between any levels.
//
// The values between the levels are cut into even cells. A table says how many levels lie before
// each cell, so only those inside a value's own cell are left to search. Every lane takes the same
// steps, since lanes that left a search apart would stay apart.
#pragma once

#include "histogram/tally.cuh"

template <class T>
class RangeBins : public Direct {
  using Level = If<IS_FLOAT<T>, float, int>;

  struct alignas(8) Cell {
    unsigned before;
    // The first level that is not before it, or else the last.
    Level next;
  };

  // A lone channel has the room of all four, for when its levels are many.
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
    // The most levels in one cell, if that is more than one.
    unsigned crowd;

    // It never falls as the value rises, whatever the base and the scale are. NaN is in the first.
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

  // Moves each of `found` past the levels, up to `end(i)`, for which `is_before(i, level)` holds.
  // None has further to go than `most`.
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

  // Outer levels are often far out, to catch all other values, so the cells span the inner ones.
  template <int CHANNELS>
  static DEVICE void span(const Bins& bins, Table<CHANNELS>& table) {
    const unsigned outer = bins.open > 2, cells = cell_count<CHANNELS>(bins);
    const float base = max(float(level(bins, outer)), float(Ends<T>::LEAST_FINITE));
    const float top = min(float(level(bins, bins.open - outer)), float(Ends<T>::GREATEST_FINITE));
    // A few cells on each side keep the outer levels from the inner ones.
    const float margin = (top - base) * (1.f / 128), scale = cells / (top - base + 2 * margin);
    table.base = base - margin, table.scale = scale > 0 && scale < INFINITY ? scale : 0;
    table.crowd = 0;
    table.cells[cells].before = bins.open + 1;
  }

 public:
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting& counting) {
    // Each channel has its own share of the threads, and each thread some cells.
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
    // First the count of levels up to each value.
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
