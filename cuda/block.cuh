// Merges the partial results of a block's threads. The order is fixed, so the same launch always
// gives bit-identical results. `reduce/monoids.cuh` says what a type of partial result needs.
#pragma once

#include "params.h"
#include "types.cuh"

// A partial result as it is stored in shared memory or scratch, aligned for vectorised access.
template <class Partial>
struct alignas(VECTOR_BYTES) Stored {
  Partial partial;
};

// A butterfly shuffle of a whole partial result: returns that of lane (this lane XOR `distance`).
template <class Partial>
DEVICE Partial exchange(const Partial& partial, int distance) {
  auto words = reinterpret<Array<uint32_t, sizeof(Partial) / 4>>(partial);
  unrolled<sizeof(Partial) / 4>(
      [&](int i) { words.at[i] = __shfl_xor_sync(WHOLE_WARP, words.at[i], distance); });
  return reinterpret<Partial>(words);
}

// A butterfly reduction across the lanes whose indices differ only in the bits whose values are
// from FROM up to, but not including, TO.
template <int FROM, int TO, class Partial>
DEVICE void join_lanes(Partial& partial) {
#pragma unroll
  for (int distance = FROM; distance < TO; distance *= 2) partial.join(exchange(partial, distance));
}

// Does one butterfly step for two partial results with a single exchange. Afterwards one lane of
// each pair holds the merged `even`, and the other holds the merged `odd`.
template <class Partial>
DEVICE Partial split_between_lanes(const Partial& even, const Partial& odd, int distance) {
  const bool is_odd = threadIdx.x & distance;
  Partial kept = is_odd ? odd : even;
  kept.join(exchange(Partial(is_odd ? even : odd), distance));
  return kept;
}

// Merges the partial results of the block's threads. Lane 0 of warp c gets the total of channel c.
// The block has at most MOST_THREADS threads, in whole warps.
template <int MOST_THREADS, class Partial, int CHANNELS>
DEVICE Partial join_block(Array<Partial, CHANNELS> partials) {
  constexpr int WARPS = MOST_THREADS / WARP;
  // A __shared__ variable cannot have a type with member initialisers, so this is raw storage.
  __shared__ uint4 space[CHANNELS * WARPS * sizeof(Stored<Partial>) / sizeof(uint4)];
  const auto of_warp = reinterpret_cast<Stored<Partial>(*)[WARPS]>(space);
  const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  if constexpr (Partial::IS_QUICK) {
    unrolled<CHANNELS>([&](int channel) {
      partials.at[channel].join_warp();
      if (lane == 0) of_warp[channel][warp] = {partials.at[channel]};
    });
  } else {
    Partial own = partials.at[0];
    if constexpr (CHANNELS > 1) {
      const Partial fourth = CHANNELS == 4 ? partials.at[CHANNELS - 1] : Partial{};
      own = split_between_lanes(split_between_lanes(own, partials.at[1], 1),
                                split_between_lanes(partials.at[2], fourth, 1), 2);
    }
    join_lanes<CHANNELS == 1 ? 1 : 4, WARP>(own);
    if (lane < CHANNELS) of_warp[lane][warp] = {own};
  }
  __syncthreads();
  Partial partial;
  if (warp < CHANNELS) {
    if (lane * WARP < blockDim.x) partial = of_warp[warp][lane].partial;
    if constexpr (Partial::IS_QUICK) {
      partial.join_warp();
    } else {
#pragma unroll
      for (int distance = 1; distance < WARPS; distance *= 2) {
        if (distance * WARP < blockDim.x) partial.join(exchange(partial, distance));
      }
    }
  }
  return partial;
}
