// Histograms of bytes.
#pragma once

#include "histogram/tally.cuh"
#include "scan.cuh"

// A block keeps one counter for each of the 256 byte values. At the end, a bin's count is the
// difference of two prefix sums of those counters.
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

  template <int CHANNELS, int N>
  static DEVICE Array<unsigned, N> find(const Bins&, int, const Array<int, N>& values) {
    return reinterpret<Array<unsigned, N>>(values);
  }

  template <int CHANNELS>
  static DEVICE void finish(const Counting& counting) {
    constexpr unsigned GROUPS = BYTE_VALUES / WARP;
    // The prefix sums of the counters: first within each group of 32 values, and then over all.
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
