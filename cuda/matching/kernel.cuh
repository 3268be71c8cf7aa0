// The matching kernels. None needs scratch.
#pragma once

#include "matching/single.cuh"
#include "matching/tile.cuh"

// Has each of the first warps sum a channel of the template. It is summed in doubles, and if it is
// pivoted, around its first sample, so that a flat one has no variance at all.
template <class Measure, class T, class Total>
DEVICE void summarise(const MatchParams& p, Summary<T, Total>* summaries) {
  const uint32_t channel = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  if (channel >= p.channels) return;
  const double first = IS_PIVOTED<Measure> ? sample<T>(p.pattern, channel, 0) : 0;
  double values = 0, squares = 0;
  // A narrow template leaves room for the lanes to lie in four rows.
  const uint32_t across = p.columns > WARP / 4 ? WARP : WARP / 4, down = WARP / across;
  for (uint32_t column = lane & (across - 1); column < p.columns; column += across) {
#pragma unroll 8
    for (uint32_t y = lane / across; y < p.pattern.height; y += down) {
      const double value = sample<T>(p.pattern, column * p.channels + channel, y) - first;
      values += value;
      squares = fma(value, value, squares);
    }
  }
  values = sum_of_lanes(values), squares = sum_of_lanes(squares);
  if (lane == 0) summaries[channel] = summary_of<Measure, Total>(p, first, values, squares);
}

// A block takes tiles of one column of the grid.
template <class Measure, int ROWS>
DEVICE void match_tiles(const MatchParams& p) {
  using T = typename Measure::Element;
  __shared__ typename Tile<Measure, ROWS>::Shared shared;
  // The first barrier of the first piece comes before any use of this.
  summarise<Measure>(p, shared.summaries);

  const uint32_t x = blockIdx.x * TILE_WIDTH + threadIdx.x, channel = x % p.channels;
  const bool scored = x < p.scores.width && channel < p.scored_channels;
  for (uint32_t y = blockIdx.y * p.tile_rows; y < p.scores.height; y += gridDim.y * p.tile_rows) {
    Tile<Measure, ROWS> tile{p, shared, channel, scored, x - p.left, y - p.above};
    tile.add_template();

    const auto summary = shared.summaries[channel];
    Real<T> scores[ROWS];
    unrolled<ROWS>(
        [&](int row) { scores[row] = Measure::score(p, tile.windows[row], summary, tile.pivot); });
    write_scores<T>(p, x, y, scores, scored ? min(p.scores.height - y, p.tile_rows) : 0);
  }
}

template <class Measure, bool TALL>
struct Shape {
  static constexpr int REAL_BYTES = sizeof(Real<typename Measure::Element>);
  static constexpr int ROWS = TALL ? TALL_BYTES / REAL_BYTES : SHORT_ROWS;
  // The blocks that a multiprocessor's registers must hold. On an H100 one more spills: at
  // 2048x2048 with 32x32, Norm_32f_C1R then takes 249 us instead of 221, and NormLevel_8u32f_C1R
  // 188 for 165.
  static constexpr int BLOCKS = TALL ? (Measure::CENTRED ? 3 : 4) : (REAL_BYTES == 8 ? 4 : 5);
};

#define RNPP_MATCH_TILES_KERNEL(name, Measure, TALL)                                               \
  extern "C" __global__ __launch_bounds__(                                                         \
      TILE_WIDTH, Shape<Measure, TALL>::BLOCKS) void name(const __grid_constant__ MatchParams p) { \
    match_tiles<Measure, Shape<Measure, TALL>::ROWS>(p);                                           \
  }

#define RNPP_MATCH_SINGLE_KERNEL(name, Measure)                                                 \
  extern "C" __global__ __launch_bounds__(MOST_SINGLE_WARPS* WARP,                              \
                                          2) void name(const __grid_constant__ MatchParams p) { \
    match_single<Measure>(p);                                                                   \
  }
