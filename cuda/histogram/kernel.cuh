// The histogram traversal. Each block counts in shared memory, and then adds to the outputs.
#pragma once

#include "counters.cuh"
#include "histogram/bins.cuh"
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

// A thread's latest values in one bin that has no counter. A flat image would else queue all its
// pixels at one address.
struct Run {
  unsigned bin = 0, length = 0;

  DEVICE void extend(const Bins& bins, unsigned next) {
    if (next < bins.shared || next >= bins.open) return;
    if (next != bin) add_to_output(bins, bin, length), bin = next, length = 0;
    ++length;
  }
};

// Counts `value(i)` for each i below N.
template <class Way, int N, class Value>
DEVICE void count(const Counting& counting, int channel, Run& run, Value value) {
  const Bins& bins = counting.channels[channel];
  // Alpha has no bins.
  if (channel == 3 && bins.outputs == 0) return;
  unsigned found[N];
  unrolled<N>([&](int i) { found[i] = Way::of(bins, channel, value(i)); });
  unrolled<N>([&](int i) {
    if (Way::BY_VALUE || found[i] < bins.shared) Counters(counting, channel).count(found[i]);
  });
  if (!Way::BY_VALUE && counting.spills) unrolled<N>([&](int i) { run.extend(bins, found[i]); });
}

template <class Way, class L>
DEVICE void histogram(const Reading& reading, const Counting& counting) {
  if (counting.clearing == Clearing::ThisLaunch) {
    admit_next_kernel();
    wait_for_previous_kernel();
    return clear_outputs(counting, gridDim.x);
  }
  const Sources<Unary<typename Way::Element>, L> sources(reading);
  sources.prefetch_first_round();
  clear_counters(counting);
  wait_for_previous_kernel();

  const bool cleared_here = counting.clearing == Clearing::FirstBlock;
  const bool takes_count = cleared_here && gridDim.x > 1 && threadIdx.x == 0;
  if (cleared_here && blockIdx.x == 0) clear_outputs(counting, 1);
  Way::template prepare<L::CHANNELS>(counting);
  __syncthreads();
  if (takes_count && blockIdx.x == 0) count_block(counting.counter, gridDim.x);

  Run runs[L::CHANNELS];
  sources.visit_bodies([&](int channel, const auto& lanes) {
    constexpr int COUNT = std::decay_t<decltype(lanes)>::COUNT;
    count<Way, COUNT>(counting, channel, runs[channel], [&](int i) { return lanes.a.element(i); });
  });
  sources.visit_edges([&](int channel, const auto& sample) {
    count<Way, 1>(counting, channel, runs[channel], [&](int) { return sample.a; });
  });

  admit_next_kernel();
  unrolled<L::CHANNELS>([&](int channel) {
    add_to_output(counting.channels[channel], runs[channel].bin, runs[channel].length);
  });
  // The first block starts no later than any other, so it is running or done.
  if (takes_count && blockIdx.x != 0) await_first_count(counting.counter);
  __syncthreads();
  Way::template finish<L::CHANNELS>(counting);
  if (takes_count && blockIdx.x != 0) count_block(counting.counter, gridDim.x);
}

// The arguments after the name are those of `histogram`.
#define RNPP_HISTOGRAM_KERNEL(name, ...)                                     \
  extern "C" __global__ void __launch_bounds__(THREADS, LEAST_BLOCKS_PER_SM) \
      name(const __grid_constant__ HistogramParams params) {                 \
    histogram<__VA_ARGS__>(params.reading, params.counting);                 \
  }
