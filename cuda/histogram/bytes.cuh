// Histograms of bytes.
#pragma once

#include "histogram/even.cuh"
#include "histogram/search.cuh"
#include "histogram/tally.cuh"
#include "scan.cuh"

// A block keeps one counter for each of the 256 byte values. Only at the end does it find the bin
// of each value.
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
    constexpr unsigned SHARE = CHANNEL_THREADS<CHANNELS>, OWN = (BYTE_VALUES + SHARE - 1) / SHARE;
    const unsigned channel = CHANNELS == 1 ? 0 : threadIdx.x / SHARE, lane = threadIdx.x % WARP;
    const Bins& bins = counting.channels[channel];
    if (bins.open == 0 || threadIdx.x % SHARE >= BYTE_VALUES) return;
    Array<int, OWN> values;
    unrolled<OWN>([&](int i) { values.at[i] = threadIdx.x % SHARE + i * SHARE; });
    Array<unsigned, OWN> found{};
    if (bins.levels == 0) {
      found = EvenBins<T>::template find<CHANNELS>(bins, channel, values);
    } else {
      search<int>(
          bins, found, bins.open + 1, [&](int) { return bins.open + 1; },
          [&](int i, int level) { return level <= values.at[i]; });
      unrolled<OWN>([&](int i) { --found.at[i]; });
    }
    unrolled<OWN>([&](int i) {
      const unsigned bin = found.at[i];
      unsigned count = Counters(counting, channel).total(values.at[i]);
      // Of adjacent lanes whose values share a bin, only the last adds to it, for all of them.
      const unsigned ends = __ballot_sync(
          WHOLE_WARP, bin != __shfl_down_sync(WHOLE_WARP, bin, 1) || lane == WARP - 1);
      if (ends != WHOLE_WARP) {
        const unsigned through = scan_warp(count), first = WARP - __clz(ends & ((1u << lane) - 1));
        count = through - __shfl_sync(WHOLE_WARP, through - count, first);
      }
      if (ends >> lane & 1 && bin < bins.open) add_to_output(bins, bin, count);
    });
  }
};
