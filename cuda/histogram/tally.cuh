// A block's private histogram counters, in shared memory.
#pragma once

#include "histogram/params.h"
#include "prefetch.cuh"
#include "reduce/params.h"
#include "types.cuh"

extern __shared__ uint4 counter_space[];

DEVICE void clear_counters(const Counting& counting) {
  for (unsigned i = threadIdx.x; i < counting.words / 4; i += THREADS) counter_space[i] = {};
}

// The counters of one channel. Each is replicated `copies` times, and a lane increments the copy
// that its index selects, which reduces contention and bank conflicts.
class Counters {
  unsigned* first;
  unsigned copies;

 public:
  DEVICE Counters(const Counting& counting, int channel)
      : first(reinterpret_cast<unsigned*>(counter_space) + counting.channels[channel].first_word),
        copies(counting.copies) {}

  DEVICE void count(unsigned counter) const {
    atomicAdd(first + (threadIdx.x & (copies - 1)) + counter * copies, 1);
  }

  // Sums the copies of a counter. Lanes that sum consecutive counters start at different copies, so
  // that they read different banks.
  DEVICE unsigned total(unsigned counter) const {
    const unsigned start = threadIdx.x * copies / WARP;
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned i = 0; i < copies; ++i)
      sum += first[counter * copies + ((start + i) & (copies - 1))];
    return sum;
  }
};

DEVICE void add_to_output(const Bins& bins, unsigned bin, unsigned count) {
  if (count == 0) return;
  asm volatile("red.global.add.u32 [%0], %1;" ::"l"(bins.counts + 4 * uint64_t(bin)), "r"(count));
}

// The threads that work on each channel, where a block divides itself among the channels. With
// three channels, the last of the four groups finds no bins.
template <int CHANNELS>
constexpr unsigned CHANNEL_THREADS = THREADS / (CHANNELS == 1 ? 1 : COUNTED_CHANNELS);

// The base of the Ways that have one counter for each bin.
struct Direct {
  static constexpr bool BY_VALUE = false;

  template <int CHANNELS>
  static DEVICE void finish(const Counting& counting) {
    constexpr unsigned SHARE = CHANNEL_THREADS<CHANNELS>;
    const unsigned channel = CHANNELS == 1 ? 0 : threadIdx.x / SHARE;
    const Bins& bins = counting.channels[channel];
    for (unsigned bin = threadIdx.x % SHARE; bin < bins.shared; bin += SHARE) {
      add_to_output(bins, bin, Counters(counting, channel).total(bin));
    }
  }
};
