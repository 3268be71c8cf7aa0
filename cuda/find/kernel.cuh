// The kernels that rank every window. They write the ranks to scratch, and each block also writes
// the key of its best window. `select.cuh` then takes the matches.
#pragma once

#include "find/single.cuh"
#include "find/tensor.cuh"
#include "find/tiles.cuh"

// The fewest blocks of the tiles kernel that a multiprocessor must hold, which limits their
// registers.
template <class Measure>
constexpr int TILE_BLOCKS = IS_BYTE<typename Measure::Element> ? 3 : 4;

#define RNPP_FIND_KERNEL(name, rank, THREADS, BLOCKS)                    \
  extern "C" __global__ __launch_bounds__(                               \
      THREADS, BLOCKS) void name(const __grid_constant__ RankParams p) { \
    rank(p);                                                             \
  }

#define RNPP_FIND_TILES_KERNEL(name, Measure) \
  RNPP_FIND_KERNEL(name, rank_tiles<Measure>, TILE_WIDTH, TILE_BLOCKS<Measure>)
#define RNPP_FIND_SINGLE_KERNEL(name, Measure) \
  RNPP_FIND_KERNEL(name, rank_singles<Measure>, MOST_SINGLE_WARPS* WARP, 2)
#define RNPP_FIND_TENSOR_KERNEL(name, Measure) \
  RNPP_FIND_KERNEL(name, rank_tensor<Measure::Element>, TENSOR_THREADS, 2)
