// Joins the partial results of a block's threads, and of a grid's blocks. The order is fixed, so
// the same launch always gives the same bits.
#pragma once

#include "monoids.cuh"
#include "params.h"

// How many blocks of a stream's running kernel have finished; see src/gpu/counters.rs.
__device__ unsigned finished_blocks[COUNTERS];

// A partial result as it lies in shared memory or scratch.
template <class Partial>
using Stored = Array<uint4, (sizeof(Partial) + sizeof(uint4) - 1) / sizeof(uint4)>;

// Leaves the join of all the block's threads in its first thread.
template <class Partial>
DEVICE void join_block(Partial& partial) {
  constexpr int WARPS = THREADS / WARP;
  __shared__ Stored<Partial> of_warp[WARPS];
  partial.join_warp();
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = reinterpret<Stored<Partial>>(partial);
  __syncthreads();
  if (threadIdx.x < WARP) {
    partial = threadIdx.x < WARPS ? reinterpret<Partial>(of_warp[threadIdx.x]) : Partial{};
    partial.join_warp();
  }
}

// Whether every other block has been here. The counter returns to zero with the last one.
DEVICE bool finished_last(unsigned counter) {
  unsigned before;
#if __CUDA_ARCH__ >= 700
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(&finished_blocks[counter]), "r"(gridDim.x - 1)
               : "memory");
#else
  __threadfence();
  before = atomicInc(&finished_blocks[counter], gridDim.x - 1);
  __threadfence();
#endif
  return before == gridDim.x - 1;
}

// Joins every thread of the call. Returns true in the one thread that then holds the total.
template <class Partial>
DEVICE bool join_grid(Partial& partial, const ReduceParams& params) {
  static_assert(sizeof(Stored<Partial>) <= MAX_PARTIAL_BYTES);
  auto* of_block = reinterpret_cast<Stored<Partial>*>(params.partials);
  if (params.ending != Ending::Collect) {
    join_block(partial);
    if (params.ending == Ending::Alone) return threadIdx.x == 0;
    bool last = false;
    if (threadIdx.x == 0) {
      of_block[blockIdx.x] = reinterpret<Stored<Partial>>(partial);
      last = params.ending == Ending::LastBlock && finished_last(params.counter);
    }
    if (!__syncthreads_or(last)) return false;
  }
  partial = Partial{};
#pragma unroll 1
  for (unsigned block = threadIdx.x; block < params.partial_count; block += THREADS) {
    Stored<Partial> stored;
    // Other multiprocessors wrote these, so they are read from L2.
    unrolled<sizeof stored / sizeof(uint4)>(
        [&](int i) { stored.at[i] = __ldcg(&of_block[block].at[i]); });
    partial.join(reinterpret<Partial>(stored));
  }
  join_block(partial);
  return threadIdx.x == 0;
}
