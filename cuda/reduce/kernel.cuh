// The reduce traversal. An operator supplies
//   Element                   the type of the source's elements,
//   Partial                   a type as in monoids.cuh,
//   lift(element)             the Partial of one element,
//   finish(total, outputs)    which writes one channel's results,
// and, where it can do better than lifting each element of a chunk,
//   Packed<CHANNELS>          with add(chunk), and join_into(partials) for the end.
#pragma once

#include "launch.cuh"
#include "reduce/merge.cuh"
#include "reduce/outputs.cuh"
#include "reduce/walk.cuh"

template <class Op, class = void>
constexpr bool HAS_PACKED = false;
template <class Op>
constexpr bool HAS_PACKED<Op, std::void_t<typename Op::template Packed<1>>> = true;

template <class Op, int CHANNELS>
DEVICE void reduce(const ReduceParams& params) {
  using P = Pixels<typename Op::Element, CHANNELS>;
  PerChannel<typename Op::Partial, CHANNELS> partials;
  prefetch_bodies<P>(params.cover);
  wait_for_previous_kernel();

  visit_edges<P>(params.cover, [&](const typename P::Pixel& pixel) {
    unrolled<CHANNELS>([&](int i) { partials.at[i].join(Op::lift(pixel.at[i])); });
  });
  if constexpr (HAS_PACKED<Op>) {
    typename Op::template Packed<CHANNELS> packed;
    visit_bodies<P>(params.cover, [&](const typename P::Chunk& chunk) { packed.add(chunk); });
    packed.join_into(partials);
  } else {
    visit_bodies<P>(params.cover, [&](const typename P::Chunk& chunk) {
      unrolled<P::Chunk::ELEMENTS>(
          [&](int i) { partials.at[i % CHANNELS].join(Op::lift(chunk.element(i))); });
    });
  }

  admit_next_kernel();
  if (!join_grid(partials, params)) return;
  unrolled<CHANNELS>([&](int channel) {
    if (channel < params.results.channels) {
      Op::finish(partials.at[channel], Outputs{params.results, channel});
    }
  });
}

#define RNPP_REDUCE_KERNEL(name, Op, channels)                               \
  extern "C" __global__ void __launch_bounds__(THREADS, LEAST_BLOCKS_PER_SM) \
      name(const ReduceParams params) {                                      \
    reduce<Op, channels>(params);                                            \
  }
