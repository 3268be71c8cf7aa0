// The histogram kernel. Each block counts into a private histogram in shared memory, and then adds
// that to the outputs with atomics. The source is read as in a reduction (reduce/sources.cuh).
//
// A `Way` maps values to counters: it is ByteBins, EvenBins or RangeBins. Each provides
//   prepare(counting)            which the whole block calls first, followed by a barrier,
//   find(bins, channel, values)  which returns each value's counter, or an index of at least
//                                `bins.open` for a value that falls in no bin,
//   finish(counting)             which the whole block calls to add its counters to the outputs.
#pragma once

#include "counters.cuh"
#include "histogram/bytes.cuh"
#include "histogram/even.cuh"
#include "histogram/range.cuh"
#include "reduce/operator.cuh"
#include "reduce/sources.cuh"

struct HistogramParams {
  Reading reading;
  Counting counting;
};

DEVICE void clear_outputs(const Counting& counting, unsigned blocks) {
  for (const Bins& bins : counting.channels) {
    for (unsigned bin = blockIdx.x * THREADS + threadIdx.x; bin < bins.outputs;
         bin += blocks * THREADS) {
      reinterpret_cast<unsigned*>(bins.counts)[bin] = 0;
    }
  }
}

// A run of a thread's values that fall in the same bin, for bins that have no counter in shared
// memory. One global atomic adds the whole run. Otherwise all pixels of a constant image would
// contend for one address.
struct Run {
  unsigned bin = 0, length = 0;

  DEVICE void extend(const Bins& bins, unsigned next) {
    if (next < bins.shared || next >= bins.open) return;
    if (next != bin) add_to_output(bins, bin, length), bin = next, length = 0;
    ++length;
  }

  // Flushes the last runs. The whole warp calls this, and lane 0 adds the runs of all lanes that
  // are in its bin with one atomic.
  DEVICE void end(const Bins& bins) const {
    const bool joins = bin == __shfl_sync(WHOLE_WARP, bin, 0);
    const unsigned joined = warp_sum(joins ? length : 0);
    add_to_output(bins, bin, threadIdx.x % WARP == 0 ? joined : joins ? 0 : length);
  }
};

// Counts `value(i)` for each i below N.
template <class Way, int CHANNELS, int N, class Value>
DEVICE void count(const Counting& counting, int channel, Run& run, Value value) {
  const Bins& bins = counting.channels[channel];
  // The alpha channel of an AC4 image has no bins.
  if (channel == 3 && bins.outputs == 0) return;
  Array<Register<typename Way::Element>, N> values;
  unrolled<N>([&](int i) { values.at[i] = value(i); });
  const auto found = Way::template find<CHANNELS>(bins, channel, values);
  const Counters counters(counting, channel);
  // A value that has no counter increments a spare one, which costs less than a branch.
  unrolled<N>(
      [&](int i) { counters.count(Way::BY_VALUE ? found.at[i] : min(found.at[i], bins.shared)); });
  if (!Way::BY_VALUE && counting.spills) unrolled<N>([&](int i) { run.extend(bins, found.at[i]); });
}

template <class Way, class L>
DEVICE void histogram(const Reading& reading, const Counting& counting) {
  if (counting.clearing == Clearing::ThisLaunch) return clear_outputs(counting, gridDim.x);
  const Sources<Unary<typename Way::Element>, L> sources(reading);
  clear_counters(counting);

  const bool cleared_here = counting.clearing == Clearing::FirstBlock;
  const bool takes_count = cleared_here && gridDim.x > 1 && threadIdx.x == 0;
  if (cleared_here && blockIdx.x == 0) clear_outputs(counting, 1);
  Way::template prepare<L::CHANNELS>(counting);
  __syncthreads();
  if (takes_count && blockIdx.x == 0) count_block(counting.counter, gridDim.x);

  Run runs[L::CHANNELS];
  sources.visit_bodies([&](int channel, const auto& lanes) {
    constexpr int COUNT = std::decay_t<decltype(lanes)>::COUNT;
    count<Way, L::CHANNELS, COUNT>(counting, channel, runs[channel],
                                   [&](int i) { return lanes.a.element(i); });
  });
  sources.visit_edges([&](int channel, const auto& sample) {
    count<Way, L::CHANNELS, 1>(counting, channel, runs[channel], [&](int) { return sample.a; });
  });

  if (!Way::BY_VALUE && counting.spills) {
    unrolled<L::CHANNELS>([&](int channel) { runs[channel].end(counting.channels[channel]); });
  }
  // Wait until block 0 has cleared the outputs. It starts no later than any other block, so it is
  // running or has finished.
  if (takes_count && blockIdx.x != 0) await_first_count(counting.counter);
  __syncthreads();
  Way::template finish<L::CHANNELS>(counting);
  if (takes_count && blockIdx.x != 0) count_block(counting.counter, gridDim.x);
}

// The arguments after the name are the template arguments of `histogram`.
#define RNPP_HISTOGRAM_KERNEL(name, ...)                                     \
  extern "C" __global__ void __launch_bounds__(THREADS, LEAST_BLOCKS_PER_SM) \
      name(const __grid_constant__ HistogramParams params) {                 \
    histogram<__VA_ARGS__>(params.reading, params.counting);                 \
  }
