// The three ways from a value to its bin. Each has, for the whole block to call,
//   prepare<CHANNELS>(counting)  before the values, with a barrier after it,
//   of(bins, channel, value)     the value's counter: one that is not open if it is in no bin,
//   finish<CHANNELS>(counting)   which adds the block's counters to the outputs.
#pragma once

#include "histogram/tally.cuh"
#include "scan.cuh"

// Starts to bring memory into L1.
DEVICE void prefetch_near(uintptr_t address) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

// Bins that are their counters.
struct Direct {
  static constexpr bool BY_VALUE = false;

  template <int CHANNELS>
  static DEVICE void finish(const Counting& counting) {
#pragma unroll 1
    for (int channel = 0; channel < CHANNELS; ++channel) {
      const Bins& bins = counting.channels[channel];
      for (unsigned bin = threadIdx.x; bin < bins.shared; bin += THREADS) {
        add_to_output(bins, bin, Counters(counting, channel).total(bin));
      }
    }
  }
};

template <class T>
struct EvenBins : Direct {
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting&) {}

  // A value below the lower level wraps around to beyond the upper one.
  static DEVICE unsigned of(const Bins& bins, int, int value) {
    const unsigned offset = unsigned(value) - unsigned(bins.lower);
    const uint64_t fraction = bins.density.fraction;
    const uint64_t part = offset * (fraction >> 32) + __umulhi(offset, unsigned(fraction));
    return offset < bins.span ? offset * bins.density.whole + unsigned(part >> 32) : ~0u;
  }
};

// The values between the levels are cut into even cells. A table says how many levels lie before
// each cell, so only those inside a value's own cell are searched, and most cells have none.
template <class T>
class RangeBins : public Direct {
  using Level = If<IS_FLOAT<T>, float, int>;

  struct Table {
    float base, scale;
    // Twice the count of levels before the cell, plus 1 if it holds some.
    unsigned cells[CELLS + 1];

    // It never falls as the value rises, whatever the base and the scale are. NaN is in the first.
    DEVICE unsigned cell(float value) const {
      return min(__float2uint_rz((value - base) * scale), CELLS - 1);
    }
  };

  static DEVICE Table& table(int channel) {
    __shared__ Table tables[COUNTED_CHANNELS];
    return tables[channel];
  }

  static DEVICE Level level(const Bins& bins, unsigned index) {
    return __ldca(reinterpret_cast<const Level*>(bins.levels) + index);
  }

  // The first level from `low` on that is not `before`, or else `high`.
  template <class Before>
  static DEVICE unsigned search(const Bins& bins, unsigned low, unsigned high, Before before) {
    while (low < high) {
      const unsigned middle = (low + high) / 2;
      before(level(bins, middle)) ? low = middle + 1 : high = middle;
    }
    return low;
  }

  // Outer levels are often far out, to catch all other values, so the cells span the inner ones.
  static DEVICE void span(const Bins& bins, Table& table) {
    const unsigned outer = bins.open > 2;
    const float base = max(float(level(bins, outer)), float(Ends<T>::LEAST_FINITE));
    const float top = min(float(level(bins, bins.open - outer)), float(Ends<T>::GREATEST_FINITE));
    // A few cells on each side keep the outer bins' values from the nearest levels.
    const float margin = (top - base) * (1.f / 128), scale = CELLS / (top - base + 2 * margin);
    table.base = base - margin, table.scale = scale > 0 && scale < INFINITY ? scale : 0;
  }

 public:
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting& counting) {
    // Each channel has its own share of the threads.
    constexpr unsigned SHARE = THREADS / (CHANNELS == 1 ? 1 : COUNTED_CHANNELS);
    const unsigned channel = threadIdx.x / SHARE, thread = threadIdx.x % SHARE;
    const Bins& bins = counting.channels[channel];
    const unsigned levels = bins.open == 0 ? 0 : bins.open + 1;
    Table& own = table(channel);
    if (thread * WARP < levels) prefetch_near(bins.levels + thread * WARP * sizeof(Level));
    if (thread == SHARE - 1 && levels != 0) span(bins, own);
    __syncthreads();
    // A thread fills some cells in a row, and searches only where it meets a level.
    constexpr unsigned RUN = CELLS / SHARE;
    const auto first_from = [&](unsigned cell, unsigned low) {
      return search(bins, low, levels, [&](Level level) { return own.cell(level) < cell; });
    };
    unsigned before = first_from(thread * RUN, 0);
#pragma unroll 1
    for (unsigned cell = thread * RUN; cell < (thread + 1) * RUN; ++cell) {
      const auto is_inside = [&](unsigned i) {
        return i < levels && own.cell(level(bins, i)) <= cell;
      };
      const bool holds_some = is_inside(before);
      own.cells[cell] = 2 * before + holds_some;
      if (holds_some) before = is_inside(before + 1) ? first_from(cell + 1, before) : before + 1;
    }
    if (thread == 0) own.cells[CELLS] = 2 * levels;
  }

  static DEVICE unsigned of(const Bins& bins, int channel, Level value) {
    const unsigned* cell = table(channel).cells + table(channel).cell(value);
    const unsigned before = cell[0] / 2;
    if (cell[0] % 2 == 0) return before - 1;
    return search(bins, before, cell[1] / 2, [&](Level level) { return level <= value; }) - 1;
  }
};

// Bytes are counted by value. A bin's count is then the difference of two running sums.
template <class T>
struct ByteBins {
  using Element = T;
  static constexpr bool BY_VALUE = true;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting& counting) {
    const Bins& bins = counting.channels[threadIdx.x % CHANNELS];
    const unsigned index = threadIdx.x / CHANNELS * WARP;
    if (bins.levels != 0 && index <= bins.open) prefetch_near(bins.levels + 4 * index);
  }

  static DEVICE unsigned of(const Bins&, int, int value) { return value; }

  template <int CHANNELS>
  static DEVICE void finish(const Counting& counting) {
    constexpr unsigned GROUPS = BYTE_VALUES / WARP;
    // The values up to each, within its group of 32 and then in all.
    __shared__ unsigned within[CHANNELS][BYTE_VALUES], below[CHANNELS][BYTE_VALUES + 1];
    const auto each_value = [&](auto body) {
      for (unsigned i = threadIdx.x; i < CHANNELS * BYTE_VALUES; i += THREADS) {
        if (counting.channels[i / BYTE_VALUES].shared != 0) body(i / BYTE_VALUES, i % BYTE_VALUES);
      }
    };
    each_value([&](unsigned channel, unsigned value) {
      within[channel][value] = scan_warp(Counters(counting, channel).total(value));
    });
    __syncthreads();
    each_value([&](unsigned channel, unsigned value) {
      unsigned sum = within[channel][value];
      unrolled<GROUPS - 1>([&](unsigned group) {
        if (group < value / WARP) sum += within[channel][group * WARP + WARP - 1];
      });
      below[channel][value + 1] = sum;
      if (value == 0) below[channel][0] = 0;
    });
    __syncthreads();
    unrolled<CHANNELS>([&](int channel) {
      const Bins& bins = counting.channels[channel];
      const auto edge = [&](unsigned index) {
        int level;
        if (bins.levels != 0) {
          level = __ldca(reinterpret_cast<const int*>(bins.levels) + index);
        } else {
          level = bins.lower + (uint64_t(index) * bins.span + bins.open - 1) / bins.open;
        }
        return min(max(level, 0), int(BYTE_VALUES));
      };
      for (unsigned bin = threadIdx.x; bin < bins.open; bin += THREADS) {
        const int start = edge(bin), end = max(edge(bin + 1), start);
        add_to_output(bins, bin, below[channel][end] - below[channel][start]);
      }
    });
  }
};
