// The kernels that rank every window. They write the ranks to scratch, and each block also writes
// the key of its best window. `select.cuh` then takes the matches.
#pragma once

#include "find/single.cuh"
#include "find/tensor.cuh"
#include "find/tiles.cuh"

// The launch bounds are those of the kernels of template matching that sum in the same way.
#define RNPP_FIND_KERNEL(name, rank, THREADS, BLOCKS)                    \
  extern "C" __global__ __launch_bounds__(                               \
      THREADS, BLOCKS) void name(const __grid_constant__ RankParams p) { \
    rank(p);                                                             \
  }

#define RNPP_FIND_TILES_KERNEL(name, Measure) \
  RNPP_FIND_KERNEL(name, rank_tiles<Measure>, TILE_WIDTH, (Shape<Measure, true>::BLOCKS))
#define RNPP_FIND_SINGLE_KERNEL(name, Measure) \
  RNPP_FIND_KERNEL(name, rank_singles<Measure>, MOST_SINGLE_WARPS* WARP, 2)
#define RNPP_FIND_TENSOR_KERNEL(name, T) RNPP_FIND_KERNEL(name, rank_tensor<T>, TENSOR_THREADS, 2)
