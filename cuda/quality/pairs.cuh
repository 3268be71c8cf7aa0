// Locates a pair of images in a batch, and has the helpers that all quality kernels share.
#pragma once

#include "block.cuh"
#include "quality/common.cuh"
#include "quality/params.h"
#include "types.cuh"

template <class T>
DEVICE T* aligned_up(uintptr_t address) {
  return reinterpret_cast<T*>((address + SCRATCH_ALIGNMENT - 1) & -SCRATCH_ALIGNMENT);
}

struct Pair {
  Image images[2];
  unsigned width, height;
  Sums* scratch;
  // If a pair is not valid, none of its memory is accessed, and its scores are NaN.
  bool is_valid = false;

  DEVICE Pair(const Batch& batch, unsigned index) {
    if (index >= batch.count) return;
    const Image& roi = batch.images[0];
    uintptr_t buffer = batch.scratch.origin;
    unrolled<2>([&](int i) { images[i] = batch.images[i]; });
    if (batch.scratch_list) {
      unrolled<2>([&](int i) {
        images[i].origin = batch.image_lists[i][index].origin;
        images[i].step = batch.image_lists[i][index].step;
      });
      buffer = batch.scratch_list[index].origin;
    }
    width = batch.own_sizes ? batch.image_lists[0][index].width : roi.width;
    height = batch.own_sizes ? batch.image_lists[0][index].height : roi.height;
    scratch = aligned_up<Sums>(buffer);
    is_valid = images[0].origin && images[1].origin && buffer && width - 1 < roi.width &&
               height - 1 < roi.height;
  }

  // Selects an image by an index that is known only at run time.
  DEVICE Image image(bool is_second) const { return is_second ? images[1] : images[0]; }
};

// A partial result that `block.cuh` can merge.
struct ErrorSum {
  static constexpr bool IS_QUICK = false;
  uint64_t sum = 0;
  DEVICE void join(const ErrorSum& next) { sum += next.sum; }
  DEVICE double value() const { return sum; }
};

// Gives each lane of a group the totals of the first TERMS partial sums of `count` blocks.
template <int TERMS>
DEVICE Sums total_of(const Sums* of_block, unsigned count, int lanes = WARP) {
  Sums total{};
  // Issuing several loads before the first addition lets their latencies overlap.
  constexpr int AT_ONCE = 6;
#pragma unroll 1
  for (unsigned block = threadIdx.x & (lanes - 1); block < count; block += AT_ONCE * lanes) {
    Sums loaded[AT_ONCE] = {};
    unrolled<AT_ONCE>([&](int i) {
      if (block + i * lanes >= count) return;
      unrolled<TERMS>(
          [&](int term) { loaded[i].at[term] = __ldcg(&of_block[block + i * lanes].at[term]); });
    });
    unrolled<AT_ONCE * TERMS>(
        [&](int i) { total.at[i % TERMS] += loaded[i / TERMS].at[i % TERMS]; });
  }
  for (int distance = 1; distance < lanes; distance *= 2) {
    unrolled<TERMS>(
        [&](int i) { total.at[i] += __shfl_xor_sync(WHOLE_WARP, total.at[i], distance); });
  }
  return total;
}
