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

// The last argument is the body.
#define RNPP_SIMILARITY_KERNEL(name, bounds, Params, ...)                     \
  extern "C" __global__ void __launch_bounds__(bounds.threads, bounds.blocks) \
      name(const __grid_constant__ Params params) {                           \
    __VA_ARGS__(params);                                                      \
  }
