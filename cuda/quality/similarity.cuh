// The kernels of SSIM, MS-SSIM* and WMSSSIM.
#pragma once

#include "quality/combine.cuh"
#include "quality/low_pass.cuh"
#include "quality/score.cuh"
#include "quality/shrink.cuh"

// A block's most threads, and the blocks that a multiprocessor must have the registers for.
struct Bounds {
  int threads, blocks;
};

// These leave just enough registers that nothing spills.
constexpr Bounds SCORE{SCORE_THREADS, 512 / SCORE_THREADS};
constexpr Bounds EXACT{LOW_PASS_THREADS, 3}, QUICK{LOW_PASS_THREADS, 5};
constexpr Bounds COMBINE{MOST_SCALES * WARP, 1};

// As many as the GPU holds. SSIM C1 at 1920x1080 on an H100: 13.9 microseconds, and 16.4 with 4.
#if __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr Bounds SHRINK{SHRINK_THREADS, 2048 / SHRINK_THREADS};
#else
constexpr Bounds SHRINK{SHRINK_THREADS, 1024 / SHRINK_THREADS};
#endif

template <class Params, class Body>
DEVICE void in_turn(const Params&, Body body) {
  wait_for_previous_kernel();
  body();
}

// MS-SSIM*'s scales are all made before any is scored, so their kernels run side by side. The first
// scores the sources, so it starts beside the last filter, and one block holds back the rest until
// that is done. Each kernel still ends after the one before it.
template <class Body>
DEVICE void in_turn(const ScoreParams& params, Body body) {
  const bool overlaps = params.batch.metric == Metric::MsSsim;
  const bool follows = overlaps && (params.scale > 0 || blockIdx.x > 0);
  follows ? __threadfence() : wait_for_previous_kernel();
  if (overlaps && !params.is_last) admit_next_kernel();
  body();
  if (follows && blockIdx.x == 0) wait_for_previous_kernel();
}

// The last argument is the body.
#define RNPP_SIMILARITY_KERNEL(name, bounds, Params, ...)                     \
  extern "C" __global__ void __launch_bounds__(bounds.threads, bounds.blocks) \
      name(const __grid_constant__ Params params) {                           \
    in_turn(params, [&] { __VA_ARGS__(params); });                            \
  }
