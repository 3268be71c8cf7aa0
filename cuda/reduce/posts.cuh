// Passes the blocks' partial results through scratch to the block that merges them.
//
// A "post" is one block's partial results, cut into 32-bit pieces. Each piece shares a 64-bit word
// with half of a tag that is random and new for each call. A word is read and written atomically,
// so a reader that finds the tag in every word has the whole post. That takes no fence and no
// counter, and scratch may hold anything beforehand.
#pragma once

#include "reduce/params.h"
#include "types.cuh"

template <class Partial, int CHANNELS>
class Posts {
  // The pairs of words for one channel. A pair holds both halves of the tag.
  static constexpr int PAIRS = (sizeof(Partial) + 7) / 8;
  // A block flips this bit of the tag's halves to say that its results are still to come.
  static constexpr uint32_t PENDING = 1;
  using Pieces = Array<Array<uint32_t, 2>, PAIRS>;
  const ReduceParams& params;

  // The same pair of all blocks lies side by side, so that the loads of a warp coalesce.
  DEVICE uintptr_t address(unsigned block, int channel, int pair) const {
    return params.posts + ((channel * PAIRS + pair) * gridDim.x + block) * unsigned(VECTOR_BYTES);
  }

  DEVICE void store(unsigned block, int channel, const Pieces& pieces, uint32_t low_tag,
                    uint32_t high_tag) const {
    unrolled<PAIRS>([&](int i) {
      asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(address(block, channel, i)),
                   "l"(uint64_t(low_tag) << 32 | pieces.at[i].at[0]),
                   "l"(uint64_t(high_tag) << 32 | pieces.at[i].at[1]));
    });
  }

  // Returns the bits in which any word's tag differs from this call's.
  DEVICE uint32_t load(unsigned block, int channel, Partial& partial) const {
    Pieces pieces;
    uint32_t differences = 0;
    unrolled<PAIRS>([&](int i) {
      uint64_t low, high;
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(low), "=l"(high)
                   : "l"(address(block, channel, i)));
      pieces.at[i] = {{uint32_t(low), uint32_t(high)}};
      differences |= (uint32_t(low >> 32) ^ params.tag[0]) | (uint32_t(high >> 32) ^ params.tag[1]);
    });
    partial = reinterpret<Partial>(pieces);
    return differences;
  }

 public:
  static constexpr size_t BYTES = CHANNELS * PAIRS * VECTOR_BYTES;

  DEVICE explicit Posts(const ReduceParams& params) : params(params) {}

  // Says that this block has started. The same thread must later call `write`.
  DEVICE void announce(int channel) const {
    store(blockIdx.x, channel, {}, params.tag[0] ^ PENDING, params.tag[1] ^ PENDING);
  }

  DEVICE void write(int channel, const Partial& partial) const {
    store(blockIdx.x, channel, reinterpret<Pieces>(partial), params.tag[0], params.tag[1]);
  }

  // Waits for the post of `block` and erases it, since a graph's next replay has the same tag. The
  // wait has no limit while the block is known to be running. Otherwise it ends after MOST_POLLS,
  // and returns false. Blocks start in index order, so that means that something else has written
  // to the scratch during this call.
  DEVICE bool take(unsigned block, Array<Partial, CHANNELS>& partials) const {
    uint32_t differences;
    unsigned polls = 0;
    do {
      differences = 0;
      unrolled<CHANNELS>([&](int i) { differences |= load(block, i, partials.at[i]); });
      polls += differences != PENDING;
    } while (differences != 0 && polls < MOST_POLLS);
    unrolled<CHANNELS>([&](int i) { store(block, i, {}, 0, 0); });
    return differences == 0;
  }
};
