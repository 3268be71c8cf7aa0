// The kernels of SSIM, MS-SSIM* and WMSSSIM.
#pragma once

#include "quality/combine.cuh"
#include "quality/halve.cuh"
#include "quality/low_pass.cuh"
#include "quality/score.cuh"
#include "quality/shrink.cuh"

// The arguments of __launch_bounds__: the most threads in a block, and the number of blocks that
// must fit on a multiprocessor.
struct Bounds {
  int threads, blocks;
};

// These bounds leave each kernel just enough registers not to spill.
constexpr Bounds SCORE{SCORE_THREADS, 512 / SCORE_THREADS};
constexpr Bounds EXACT{LOW_PASS_THREADS, 3}, QUICK{LOW_PASS_THREADS, 5};
constexpr Bounds HALVE{HALVE_THREADS, 6}, COMBINE{MOST_SCALES * WARP, 1};

// This kernel asks for full occupancy. SSIM C1 at 1920x1080 on an H100 then takes 13.9
// microseconds, against 16.4 with 4 blocks per multiprocessor.
#if __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr Bounds SHRINK{SHRINK_THREADS, 2048 / SHRINK_THREADS};
#else
constexpr Bounds SHRINK{SHRINK_THREADS, 1024 / SHRINK_THREADS};
#endif

// The last argument is the device function that the kernel calls.
#define RNPP_SIMILARITY_KERNEL(name, bounds, Params, ...)                     \
  extern "C" __global__ void __launch_bounds__(bounds.threads, bounds.blocks) \
      name(const __grid_constant__ Params params) {                           \
    __VA_ARGS__(params);                                                      \
  }
