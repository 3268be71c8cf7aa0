// Radial profiles. Each block computes its own rings completely, row by row, so no scratch is
// needed.
#pragma once

#include "block.cuh"
#include "doubles.cuh"
#include "profile/moments.cuh"
#include "profile/params.h"

// Where a ring crosses a row, if it does: on each side, the column of the first pixel that is on or
// outside the ring. The columns are clamped to at most one pixel outside the image.
struct Crossings {
  bool exist;
  int left, right;

  DEVICE Crossings(const ProfileParams& params, float radius, int y) {
    const Ellipse& ellipse = params.ellipse;
    const float dy = y - ellipse.y, middle = ellipse.x + ellipse.slant * dy, up = ellipse.flat * dy;
    // sqrtf takes a slow path for arguments of 0 or less, so this avoids them.
    const float square = radius * radius - up * up;
    const float half = square > 0 ? ellipse.wide * sqrtf(max(square, 0x1p-100f)) : 0;
    exist = square >= 0 && middle - half <= middle + half;
    left = min(max(__float2int_rd(middle - half), -1), int(params.source.width));
    right = min(max(__float2int_ru(middle + half), -1), int(params.source.width));
  }
};

struct Run {
  int start, end;
};

// Returns a ring's two runs of columns in row `y`: the left one and the right one. Ring 0 is always
// filled, which means that it includes every pixel up to the next ring.
DEVICE Array<Run, 2> runs(const ProfileParams& params, unsigned ring, int y) {
  const Crossings own(params, ring, y);
  Run left{own.left, own.left + 1}, right{max(own.right, own.left + 1), own.right + 1};
  if (params.filled || ring == 0) {
    const Crossings next(params, ring + 1, y);
    if (!next.exist) return {};
    left.start = next.left + 1, right.end = next.right;
    if (!own.exist || ring == 0) left.end = next.right, right = {};
  } else if (!own.exist) {
    return {};
  }
  const auto inside = [&](Run run) {
    return Run{max(run.start, 0), min(run.end, int(params.source.width))};
  };
  return {{inside(left), inside(right)}};
}

// Accumulates the moments of this thread's share of a ring, which is every `spacing`th row,
// starting at `first`.
template <class Number>
DEVICE Accumulator<Number> gather(const ProfileParams& params, unsigned ring, unsigned first,
                                  unsigned spacing) {
  constexpr int ROWS = 4;
  Accumulator<Number> moments;
  const auto row = [&](unsigned y) {
    return reinterpret_cast<const float*>(params.source.origin + y * int64_t(params.source.step));
  };
  const float reach = (ring + 1) * params.ellipse.tall + 1;
  const unsigned top = max(int(params.ellipse.y - reach), 0);
  const unsigned end =
      max(min(int(params.ellipse.y + reach), int(params.source.height) - 1) + 1, 0);
  for (unsigned y = top + first; y < end; y += ROWS * spacing) {
    // The first pixels of all runs are loaded together. That brings most of the other pixels into
    // the cache.
    Run all[2 * ROWS];
    float firsts[2 * ROWS];
    unrolled<ROWS>([&](int i) {
      const auto sides =
          y + i * spacing < end ? runs(params, ring, y + i * spacing) : Array<Run, 2>{};
      unrolled<2>([&](int side) {
        const Run run = all[2 * i + side] = sides.at[side];
        if (run.start < run.end) firsts[2 * i + side] = row(y + i * spacing)[run.start];
      });
    });
    unrolled<2 * ROWS>([&](int i) {
      if (all[i].start >= all[i].end) return;
      moments.expect(all[i].end - all[i].start, firsts[i]);
      moments.add(firsts[i]);
#pragma unroll 2
      for (int x = all[i].start + 1; x < all[i].end; ++x) moments.add(row(y + i / 2 * spacing)[x]);
    });
  }
  return moments;
}

// Adds up the lanes whose indices are equal modulo `rings`.
template <class Number>
DEVICE void join_rows(Offsets<Number>& total, unsigned rings) {
#pragma unroll 1
  for (unsigned distance = rings; distance < WARP; distance *= 2)
    total.join(exchange(total, distance));
}

// Writes the block's rings, unless sums of this type are not accurate for one of them. All threads
// return whether they were.
template <class Number>
DEVICE bool write_rings(const ProfileParams& params) {
  constexpr int WARPS = PROFILE_THREADS / WARP;
  __shared__ unsigned centres[MOST_BLOCK_RINGS];
  __shared__ Offsets<Number> of_warp[WARPS][MOST_BLOCK_RINGS];
  const unsigned bits = params.ring_bits, rings = 1 << bits, own = threadIdx.x & (rings - 1);
  // The outer rings take longest, so the first blocks get them.
  const unsigned ring = (gridDim.x - 1 - blockIdx.x) * rings + own;
  if (threadIdx.x < rings) centres[own] = ~0u;
  __syncthreads();
  Accumulator<Number> moments;
  if (ring < params.ring_count) {
    moments = gather<Number>(params, ring, threadIdx.x >> bits, blockDim.x >> bits);
  }
  // The threads of a ring agree on one of their centres, so that their sums can simply be added.
  if (moments.total.count != 0) atomicMin(centres + own, __float_as_uint(moments.centre));
  __syncthreads();
  const float centre = __uint_as_float(centres[own]);
  moments.move_centre(centre);
  Offsets<Number> total = moments.total;
  join_rows(total, rings);
  if (threadIdx.x % WARP < rings) of_warp[threadIdx.x / WARP][own] = total;
  if (!__syncthreads_and(moments.is_accurate())) return false;
  if (threadIdx.x >= WARP) return true;
  if (blockDim.x > WARP) {
    total = {};
#pragma unroll 1
    for (unsigned warp = threadIdx.x >> bits; warp < blockDim.x / WARP; warp += WARP >> bits)
      total.join(of_warp[warp][own]);
    join_rows(total, rings);
  }
  if (threadIdx.x < rings && ring < params.ring_count) {
    reinterpret_cast<ProfileData*>(params.rings)[ring] =
        total.count == 0 ? ProfileData{} : evaluate(total, centre);
  }
  return true;
}

extern "C" __global__ void __launch_bounds__(PROFILE_THREADS, 2)
    rnpp_RadialProfile(const ProfileParams params) {
  if (HAS_FAST_DOUBLES || !write_rings<FloatPair>(params)) write_rings<double>(params);
}
