// Merges the partial results of a grid's blocks. The order is fixed, so the same launch always
// gives bit-identical results.
#pragma once

#include "block.cuh"
#include "reduce/monoids.cuh"
#include "reduce/posts.cuh"

// Merges the posts of all blocks into each thread's `totals`. Returns whether all of them arrived.
template <class Partial, class Total, int CHANNELS>
DEVICE bool collect(const Posts<Partial, CHANNELS>& posts, Array<Total, CHANNELS>& totals) {
  bool complete = true;
#pragma unroll 1
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
    Array<Partial, CHANNELS> partials;
    complete &= posts.take(block, partials);
    unrolled<CHANNELS>([&](int i) { totals.at[i].join(widen(partials.at[i])); });
  }
  return __syncthreads_and(complete);
}

// Merges the partial results of all blocks, and calls finish(channel, total) in one thread for each
// channel. share() must return this block's, as `join_block` does.
//
// Every block posts its result in scratch, and the block with the highest index, which starts last,
// collects the posts. One can be lost only if calls that overlap were given the same scratch. That
// block then calls everything(use), which must call use(channel, partial) for the whole input. A
// tiny input goes that way from the start, since it has the fewest instructions.
template <class Partial, int CHANNELS, class Share, class Everything, class Finish>
DEVICE void join_grid(const ReduceParams& params, Share share, Everything everything,
                      Finish finish) {
  using Total = decltype(widen(Partial()));
  const Posts<Partial, CHANNELS> posts(params);
  const int channel = CHANNELS == 1 ? 0 : threadIdx.x / WARP;
  const bool holds_total = threadIdx.x == channel * WARP && channel < CHANNELS;
  Total total;
  if (!params.is_tiny) {
    if (holds_total && gridDim.x > 1) posts.announce(channel);
    const Partial partial = share();
    total = widen(partial);
    if (holds_total && gridDim.x > 1) posts.write(channel, partial);
    if (blockIdx.x != gridDim.x - 1) return;
  }
  if (params.is_tiny || gridDim.x > 1) {
    Array<Total, CHANNELS> totals;
    if (params.is_tiny || !collect(posts, totals)) {
      totals = {};
      everything([&](int i, const Partial& one) { totals.at[i].join(widen(one)); });
    }
    total = join_block<THREADS>(totals);
  }
  if (holds_total) finish(channel, total);
}
