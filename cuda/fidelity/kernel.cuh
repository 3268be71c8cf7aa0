// The kernels of the standard SSIM, MS-SSIM and PSNR.
#pragma once

#include "fidelity/errors.cuh"
#include "fidelity/finish.cuh"
#include "fidelity/halve.cuh"
#include "fidelity/score.cuh"

// `threads` and `blocks` are the launch bounds. The last argument is the device function to call.
#define RNPP_FIDELITY_KERNEL(name, threads, blocks, ...)                               \
  extern "C" __global__ void __launch_bounds__(threads, blocks)                        \
      name(const __grid_constant__ Params params) {                                    \
    if (const Pair pair(params); pair.index < params.pairs) __VA_ARGS__(params, pair); \
  }
