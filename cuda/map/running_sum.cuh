// The exclusive prefix sum of a signal, in a single pass with decoupled look-back. Each block sums
// one tile and publishes the sum in scratch, in a tile descriptor that is called a "post". It then
// looks back over the earlier tiles' posts until it meets one that holds an inclusive prefix.
#pragma once

#include "map/params.h"
#include "prefetch.cuh"
#include "scan.cuh"

// A post is two 64-bit words. Each holds 16 bits of the sum, a flag that says whether the sum is an
// inclusive prefix (`covers_all`), and 46 bits of a tag that is new for each call. Scratch
// therefore need not be cleared, and a torn read is detected.
class Posts {
  static constexpr uint64_t HALF = 0xffff, COVERS_ALL = 1 << 16, TAG = ~(HALF | COVERS_ALL);
  const RunningSumParams& params;

  DEVICE uintptr_t address(unsigned tile) const { return params.posts + tile * POST_BYTES; }

 public:
  struct Post {
    uint32_t sum;
    bool covers_all;
  };

  DEVICE explicit Posts(const RunningSumParams& params) : params(params) {}

  DEVICE void write(unsigned tile, Post post) const {
    const uint64_t flag = post.covers_all ? COVERS_ALL : 0;
    const uint64_t low = (params.tag[0] & TAG) | flag | (post.sum & HALF);
    const uint64_t high = (params.tag[1] & TAG) | flag | post.sum >> 16;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(address(tile)), "l"(low),
                 "l"(high));
  }

  // Spins until `tile` has a post. Blocks start in index order, so the block of an earlier tile is
  // running or has finished.
  DEVICE Post await(unsigned tile) const {
    uint64_t low, high;
    do {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(low), "=l"(high)
                   : "l"(address(tile)));
    } while ((((low ^ params.tag[0]) | (high ^ params.tag[1])) & TAG) |
             ((low ^ high) & COVERS_ALL));
    return {uint32_t(low & HALF) | uint32_t(high) << 16, (low & COVERS_ALL) != 0};
  }
};

DEVICE uint32_t of_last_lane(uint32_t value) { return __shfl_sync(WHOLE_WARP, value, WARP - 1); }

// Publishes this tile's sum, and returns the sum of all earlier tiles. One whole warp calls this.
DEVICE uint32_t look_back(const RunningSumParams& params, uint32_t own) {
  const Posts posts(params);
  const int tile = blockIdx.x, lane = threadIdx.x % WARP;
  if (lane == 0) posts.write(tile, {own, tile == 0});
  if (tile == 0) return 0;
  uint32_t before = 0;
  unsigned covering = 0;
  for (int other = tile - 1 - lane; covering == 0; other -= WARP) {
    const Posts::Post post = other < 0 ? Posts::Post{0, true} : posts.await(other);
    covering = __ballot_sync(WHOLE_WARP, post.covers_all);
    // Add the nearest inclusive prefix, and the sums of the tiles between it and this one.
    if ((covering & ((1u << lane) - 1)) == 0) before += post.sum;
  }
  before = of_last_lane(scan_warp(before));
  if (lane == 0) posts.write(tile, {before + own, true});
  return before;
}

// One thread's elements. A warp's part of the tile is VECTORS consecutive rows of 32 vectors,
// and each lane holds one vector of each row.
template <int VECTORS>
class Share {
  static constexpr int VECTOR = VECTOR_BYTES / 4, ROW = WARP * VECTOR;
  const RunningSumParams& params;
  uint64_t first;

  DEVICE bool has(uint64_t index) const { return index >= params.start && index < params.end; }

 public:
  uint32_t at[VECTORS][VECTOR];

  DEVICE explicit Share(const RunningSumParams& params) : params(params) {
    const uint64_t warp = (uint64_t(blockIdx.x) * SCAN_THREADS + threadIdx.x) / WARP;
    first = warp * VECTORS * ROW + threadIdx.x % WARP * VECTOR;
  }

  // Returns whether all of this thread's elements, moved forward by `ahead`, lie inside the signal.
  DEVICE bool is_whole(uint64_t ahead = 0) const {
    return has(first + ahead) && has(first + ahead + (VECTORS - 1) * ROW + VECTOR - 1);
  }

  DEVICE void prefetch_rows(uint64_t ahead) const {
    if (!is_whole(ahead)) return;
    unrolled<VECTORS>([&](int row) { prefetch(params.source + 4 * (first + ahead + row * ROW)); });
  }

  DEVICE void load() {
    const uint32_t* from = reinterpret_cast<const uint32_t*>(params.source) + first;
    if (is_whole() && params.source % VECTOR_BYTES == 0) {
      unrolled<VECTORS>([&](int row) {
        const uint4 vector = __ldcg(reinterpret_cast<const uint4*>(from + row * ROW));
        memcpy(at[row], &vector, sizeof vector);
      });
    } else {
      unrolled<VECTORS * VECTOR>([&](int i) {
        const int offset = i / VECTOR * ROW + i % VECTOR;
        at[i / VECTOR][i % VECTOR] = has(first + offset) ? from[offset] : 0;
      });
    }
  }

  DEVICE void store(uint32_t added) const {
    uint32_t* to = reinterpret_cast<uint32_t*>(params.target) + first;
    if (is_whole()) {
      unrolled<VECTORS>([&](int row) {
        const auto& own = at[row];
        const uint4 vector{own[0] + added, own[1] + added, own[2] + added, own[3] + added};
        __stcg(reinterpret_cast<uint4*>(to + row * ROW), vector);
      });
    } else {
      unrolled<VECTORS * VECTOR>([&](int i) {
        const int offset = i / VECTOR * ROW + i % VECTOR;
        if (has(first + offset)) to[offset] = at[i / VECTOR][i % VECTOR] + added;
      });
    }
  }

  // Replaces each element by its exclusive prefix sum within the warp, and returns the warp's
  // total.
  DEVICE uint32_t sum_within_warp() {
    uint32_t total = 0;
    unrolled<VECTORS>([&](int row) {
      const uint32_t through = scan_warp(at[row][0] + at[row][1] + at[row][2] + at[row][3]);
      uint32_t sum = total + through;
      unrolled<VECTOR>([&](int i) { at[row][VECTOR - 1 - i] = sum -= at[row][VECTOR - 1 - i]; });
      total += of_last_lane(through);
    });
    return total;
  }
};

// A short signal is a single tile, in which each thread has one vector.
template <bool IS_SHORT>
DEVICE void running_sum(const RunningSumParams& params) {
  constexpr int WARPS = SCAN_THREADS / WARP;
  __shared__ uint32_t of_warps[WARPS];
  Share<IS_SHORT ? 1 : SCAN_VECTORS> share(params);
  if (!IS_SHORT) share.prefetch_rows(TILES_AHEAD * SCAN_THREADS * sizeof share.at / 4);
  share.load();
  const uint32_t total = share.sum_within_warp();
  if (threadIdx.x % WARP == 0) of_warps[threadIdx.x / WARP] = total;
  __syncthreads();

  if (threadIdx.x < WARP) {
    const uint32_t own = threadIdx.x < WARPS ? of_warps[threadIdx.x] : 0;
    const uint32_t through = scan_warp(own);
    const uint32_t before = IS_SHORT ? 0 : look_back(params, of_last_lane(through));
    if (threadIdx.x < WARPS) of_warps[threadIdx.x] = before + through - own;
  }
  __syncthreads();
  share.store(of_warps[threadIdx.x / WARP]);
}

extern "C" __global__ void __launch_bounds__(SCAN_THREADS)
    rnpp_RunningSum(const RunningSumParams params) {
  running_sum<false>(params);
}

extern "C" __global__ void __launch_bounds__(SCAN_THREADS)
    rnpp_RunningSumShort(const RunningSumParams params) {
  running_sum<true>(params);
}

// Clears the posts. A CUDA graph runs this first, because all of its replays share one tag.
extern "C" __global__ void rnpp_RunningSumReset(const RunningSumParams params) {
  const unsigned tile = blockIdx.x * SCAN_THREADS + threadIdx.x;
  if (tile < params.tiles) reinterpret_cast<uint4*>(params.posts)[tile] = {};
}
