// Merges the partial results of a grid's blocks. The order is fixed, so the same launch always
// gives bit-identical results.
#pragma once

#include "block.cuh"
#include "counters.cuh"
#include "reduce/monoids.cuh"
#include "reduce/params.h"

// Merges the partial results of all threads of the call, and calls finish(channel, total) in one
// thread for each channel. With several blocks, each block writes its partial result to scratch,
// and the last block to finish or a second launch merges those, as `params.ending` says.
template <int CHANNELS, class Partial, class Finish>
DEVICE void join_grid(const Partial& partial, const ReduceParams& params, Finish finish) {
  using Total = decltype(widen(partial));
  auto* of_block = reinterpret_cast<Array<Stored<Partial>, CHANNELS>*>(params.partials);
  const int channel = threadIdx.x / WARP;
  const bool holds_total = threadIdx.x % WARP == 0 && channel < CHANNELS;
  Total total;
  if (params.ending != Ending::Collect) {
    total = widen(partial);
    if (params.ending != Ending::Alone) {
      if (holds_total) of_block[blockIdx.x].at[channel] = {partial};
      if (params.ending == Ending::Deposit) return;
      if (CHANNELS > 1) __syncthreads();
      if (!__syncthreads_or(threadIdx.x == 0 && count_block(params.counter, gridDim.x))) return;
    }
  }
  if (params.ending != Ending::Alone) {
    Array<Total, CHANNELS> totals;
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < params.partial_count; block += THREADS) {
      const auto stored = of_block[block];
      unrolled<CHANNELS>([&](int i) { totals.at[i].join(widen(stored.at[i].partial)); });
    }
    total = join_block<THREADS>(totals);
  }
  if (holds_total) finish(channel, total);
}
