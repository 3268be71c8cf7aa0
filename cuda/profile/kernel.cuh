// Radial profiles. Each block computes its own rings completely, row by row, so no scratch is
// needed.
#pragma once

#include "profile/params.h"
#include "reduce/merge.cuh"
#include "reduce/operators/moments.cuh"

struct ProfileData {
  int pixels;
  float mean, deviation;
};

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
DEVICE Centred gather(const ProfileParams& params, unsigned ring, unsigned first,
                      unsigned spacing) {
  constexpr int ROWS = 4;
  FloatMoments<float>::Accumulator moments;
  const auto take = [&](float value) {
    moments.add(Lanes<float, float, 1, false>{{{__float_as_uint(value)}}});
  };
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
      take(firsts[i]);
#pragma unroll 2
      for (int x = all[i].start + 1; x < all[i].end; ++x) take(row(y + i / 2 * spacing)[x]);
    });
  }
  return moments.total();
}

extern "C" __global__ void __launch_bounds__(PROFILE_THREADS, 2)
    rnpp_RadialProfile(const ProfileParams params) {
  constexpr int WARPS = PROFILE_THREADS / WARP;
  __shared__ uint4 space[BLOCK_RINGS * WARPS * sizeof(Centred) / sizeof(uint4)];
  const auto of_warp = reinterpret_cast<Centred(*)[WARPS]>(space);
  // The outer rings take longest, so the first blocks get them.
  const unsigned first_ring = (gridDim.x - 1 - blockIdx.x) * BLOCK_RINGS;
  const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  Centred total;
  if (const unsigned ring = first_ring + threadIdx.x % BLOCK_RINGS; ring < params.ring_count) {
    total = gather(params, ring, threadIdx.x / BLOCK_RINGS, PROFILE_THREADS / BLOCK_RINGS);
  }
  join_lanes<BLOCK_RINGS, WARP>(total);
  if (lane < BLOCK_RINGS) of_warp[lane][warp] = total;
  __syncthreads();
  if (warp >= BLOCK_RINGS || first_ring + warp >= params.ring_count) return;
  total = lane < WARPS ? of_warp[warp][lane] : Centred{};
  total.join_warp();
  if (lane != 0) return;
  reinterpret_cast<ProfileData*>(params.rings)[first_ring + warp] = {
      int(min(total.count, int64_t(INT32_MAX))),
      float(FloatMoments<float>::evaluate<Statistic::Mean>(total, {})),
      float(FloatMoments<float>::evaluate<Statistic::StdDev>(total, {}))};
}
