// Ranks and keys, which src/job/find describes.
#pragma once

#include "block.cuh"
#include "matching/words.cuh"
// This uses the parameters of template matching, so it comes last.
#include "find/params.h"

// A score that is not finite gets the rank 0.
DEVICE uint32_t rank_of(bool is_distance, float score) {
  const uint32_t size = __float_as_uint(fabsf(score));
  const uint32_t rank =
      is_distance ? PERFECT_RANK - size : MIDDLE_RANK + (score < 0 ? -size : size);
  return isfinite(score) ? rank : 0;
}

DEVICE float score_of(bool is_distance, uint32_t rank) {
  if (is_distance) return __uint_as_float(PERFECT_RANK - rank);
  return rank < MIDDLE_RANK ? -__uint_as_float(MIDDLE_RANK - rank)
                            : __uint_as_float(rank - MIDDLE_RANK);
}

DEVICE uint32_t index_of(const Ranks& ranks, uint32_t x, uint32_t y) { return y * ranks.width + x; }

DEVICE uint32_t& rank_at(const Ranks& ranks, uint32_t index) {
  return global<uint32_t>(ranks.origin + index * sizeof(uint32_t));
}

// The best of some windows, as a partial result for `block.cuh`.
struct Key {
  static constexpr bool IS_QUICK = false;
  uint64_t bits = 0;

  static DEVICE Key of(uint32_t rank, uint32_t index) { return {uint64_t(rank) << 32 | ~index}; }

  DEVICE uint32_t rank() const { return bits >> 32; }
  DEVICE uint32_t index() const { return ~uint32_t(bits); }
  DEVICE void join(Key other) { bits = other.bits > bits ? other.bits : bits; }
};

DEVICE Key& key_at(const Ranks& ranks, uint32_t index) {
  return global<Key>(ranks.keys + index * sizeof(Key));
}

// Writes a window's rank, and returns its key.
DEVICE Key write_rank(const Ranks& ranks, uint32_t index, uint32_t rank) {
  rank_at(ranks, index) = rank;
  return Key::of(rank, index);
}

// Writes the best of the threads' keys as the block's. The whole block calls this.
template <int THREADS>
DEVICE void write_block_key(const Ranks& ranks, Key own) {
  const Key best = join_block<THREADS>(Array<Key, 1>{own});
  if (threadIdx.x == 0) key_at(ranks, blockIdx.y * gridDim.x + blockIdx.x) = best;
}
