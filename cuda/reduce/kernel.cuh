// The reduction kernel, which makes one pass over the sources with an operator (see operator.cuh).
#pragma once

#include "reduce/merge.cuh"
#include "reduce/outputs.cuh"
#include "reduce/precision.cuh"
#include "reduce/sources.cuh"

// Reduces this thread's share of the sources to a partial result for each channel.
template <class Op, class L>
DEVICE Array<typename Op::Partial, L::CHANNELS> read_share(const Sources<Op, L>& sources) {
  AccumulatorOf<Op> accumulators[L::CHANNELS];
  sources.visit_bodies([&](int channel, const auto& lanes) { accumulators[channel].add(lanes); });
  Array<typename Op::Partial, L::CHANNELS> partials;
  unrolled<L::CHANNELS>([&](int channel) { partials.at[channel] = accumulators[channel].total(); });
  sources.visit_edges(
      [&](int channel, const auto& sample) { partials.at[channel].join(Op::lift(sample)); });
  return partials;
}

template <class Op, class L, class... Outputs>
DEVICE void reduce(const ReduceParams& params) {
  constexpr bool IS_QUALITY = (std::is_same_v<Outputs, Output<Statistic::Quality, float>> || ...);
  using Partial = typename Op::Partial;
  static_assert(Posts<Partial, L::CHANNELS>::BYTES <=
                (IS_QUALITY ? QUALITY_POST_BYTES : POST_BYTES));
  constexpr bool WRITES_FLOATS = (std::is_same_v<typename Outputs::Element, float> || ...);
  const auto read = [&](auto op) { return read_share(Sources<decltype(op), L>(params.reading)); };
  join_grid<Partial, L::CHANNELS>(
      params, [&] { return reduce_block<Op, L::CHANNELS, WRITES_FLOATS>(params.results, read); },
      [&](auto use) {
        const Sources<Op, L> sources(params.reading);
        sources.visit_all([&](int channel, const auto& sample) { use(channel, Op::lift(sample)); });
      },
      [&](int channel, const auto& total) {
        if (channel >= params.results.channels) return;
        (Outputs::template write<Op>(total, params.results, channel), ...);
      });
}

// The minimum number of blocks per multiprocessor for __launch_bounds__. The usual value caps a
// thread at 64 registers, from which partial results of more than 32 words would spill.
template <class Op, class L, class... Outputs>
constexpr int LEAST_BLOCKS =
    L::CHANNELS * sizeof(typename Op::Partial) > 128 ? 1 : LEAST_BLOCKS_PER_SM;

// The arguments after the name are the template arguments of `reduce`.
#define RNPP_REDUCE_KERNEL(name, ...)                                                \
  extern "C" __global__ void __launch_bounds__(THREADS, (LEAST_BLOCKS<__VA_ARGS__>)) \
      name(const ReduceParams params) {                                              \
    reduce<__VA_ARGS__>(params);                                                     \
  }
