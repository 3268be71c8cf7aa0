// The template matching kernels. None of them needs scratch. In this folder the template is called
// `pattern`, and a "sample" is one channel of one pixel.
#pragma once

#include "matching/copies.cuh"
#include "matching/direct.cuh"
#include "matching/extremes.cuh"
#include "matching/mend.cuh"
#include "matching/single.cuh"
#include "matching/tensor.cuh"
#include "matching/tile.cuh"

// A sum of floats by Kahan's method, or a plain one of other types.
template <class Total>
struct LongSum {
  Total sum = 0, excess = 0;

  DEVICE void add(Total term) {
    const Total before = sum;
    term -= excess, sum += term;
    if constexpr (std::is_same_v<Total, float>) excess = sum - before - term;
  }
};

// Computes the template's Summary, with warp c summing channel c. A pivoted measure sums the
// offsets from the first sample, so that a flat template has a variance of exactly 0. If that
// sample turns out to be far from the mean, it sums them again from the mean.
template <class Measure, class T, class Total>
DEVICE void summarise(const MatchParams& p, Summary<T, Total>* summaries) {
  const uint32_t channel = threadIdx.x / WARP, lane = threadIdx.x % WARP;
  if (channel >= p.channels) return;
  const auto sum_about = [&](Word<T> centre) {
    LongSum<Total> values, squares;
    Share::of_lane(p.columns).each(p.columns, p.pattern.height, [&](uint32_t x, uint32_t y) {
      const Word<T> value =
          global<T>(address_of<T>(p.pattern, x * p.channels + channel, y)) - centre;
      values.add(value), squares.add(value * value);
    });
    return Array<Total, 2>{sum_of_lanes(values.sum), sum_of_lanes(squares.sum)};
  };
  Word<T> centre = IS_PIVOTED<Measure> ? sample<T>(p.pattern, channel, 0) : 0;
  Summary<T, Total> summary;
#pragma unroll 1
  for (bool is_last = !IS_PIVOTED<Measure>;; is_last = true) {
    const auto sums = sum_about(centre);
    summary = summary_of<Measure, Total>(p, centre, sums.at[0], sums.at[1]);
    if constexpr (IS_PIVOTED<Measure>) {
      const Total mean = summary.residue;
      summary.centre = centre + mean, summary.residue = centre - summary.centre + mean;
      centre = summary.centre;
    }
    if (is_last || 4 * summary.energy.value() >= sums.at[1]) break;
  }
  if (is_suspect<T>(summary.energy.value(), 0)) {
    summary.is_extreme =
        __any_sync(WHOLE_WARP, has_extreme<T>(p.pattern, Share::of_lane(p.pattern.width), 0, 0,
                                              p.pattern.width, p.pattern.height));
  }
  if (lane == 0) summaries[channel] = summary;
}

// Scores `count` windows again on the slow path, downwards from (x, y), if the template or the
// source under the warp's windows has extreme samples. The whole warp calls this.
template <class Measure, class T = typename Measure::Element>
DEVICE void mend_extremes(const MatchParams& p, uint32_t x, uint32_t y, uint32_t count,
                          bool is_template_extreme, bool has_suspect) {
  const uint32_t left = x - threadIdx.x % WARP - p.left,
                 width = WARP + p.pattern.width - p.channels;
  const uint32_t height = p.tile_rows + p.pattern.height - 1;
  const bool is_source_extreme =
      __any_sync(WHOLE_WARP,
                 has_extreme<T>(p.source, Share::of_lane(width), left, y - p.above, width, height));
  if (!is_template_extreme && !(has_suspect && is_source_extreme)) return;
  write_scaled<Measure>(p, x, y, count);
}

// Computes and writes the first `count` scores of this thread's column of a tile, downwards from
// (x, y).
template <class Measure, int ROWS, class T = typename Measure::Element>
DEVICE void score_tile(const MatchParams& p, const Tile<Measure, ROWS>& tile, uint32_t x,
                       uint32_t y, uint32_t count) {
  Real<T> scores[ROWS];
  if (is_plain_sum<Measure>(p)) {
    unrolled<ROWS>(
        [&](int row) { scores[row] = Measure::terms(p, tile.windows[row], {}, 0).numerator; });
    return write_scores<T>(p, x, y, scores, count);
  }
  constexpr bool COPIES_MAY_MISS = !IS_BYTE<T> && !Measure::IS_DISTANCE;
  const auto summary = tile.shared.summaries[tile.channel];
  const auto terms = [&](int row) {
    return Measure::terms(p, tile.windows[row], summary, tile.pivot);
  };
  const auto is_near = [&](int row, Real<T> term) {
    if constexpr (COPIES_MAY_MISS) {
      return is_near_energy(p, term, summary.energy.value(), tile.windows[row].squares);
    } else {
      return false;
    }
  };
  bool has_suspect = false, may_have_copy = false;
  unrolled<ROWS>([&](int row) {
    scores[row] = Measure::score(p, terms(row), summary.energy);
    has_suspect |= is_suspect<T>(terms(row).energy, tile.pivot);
    may_have_copy |= is_near(row, terms(row).energy);
  });
  write_scores<T>(p, x, y, scores, count);
  if constexpr (!IS_BYTE<T>) {
    const bool may_be_extreme = IS_FLOAT<T> && count != 0 && (has_suspect || summary.is_extreme);
    if (!__any_sync(WHOLE_WARP, may_have_copy || may_be_extreme)) return;
    if constexpr (COPIES_MAY_MISS) {
      uint32_t rows = 0;
      unrolled<ROWS>([&](int row) {
        const bool is_short = row < count && scores[row] != 1;
        if (is_short && is_near(row, terms(row).energy) && is_near(row, terms(row).numerator))
          rows |= 1u << row;
      });
      mark_copies<T>(p, x, y, rows);
    }
    if constexpr (IS_FLOAT<T>) {
      if (!__any_sync(WHOLE_WARP, may_be_extreme)) return;
      mend_extremes<Measure>(p, x, y, count, summary.is_extreme, has_suspect);
    }
  }
}

// Each block processes tiles of one tile column, in a grid-stride loop down the destination.
template <class Measure, int ROWS>
DEVICE void match_tiles(const MatchParams& p) {
  using T = typename Measure::Element;
  __shared__ typename Tile<Measure, ROWS>::Shared shared;
  if constexpr (std::is_same_v<T, float> && ROWS != SHORT_ROWS) {
    if (p.mends && mend_few<Measure, ROWS>(p)) return;
  }
  // The summaries are first read after the first barrier in `stage`, so none is needed here.
  summarise<Measure>(p, shared.summaries);

  const uint32_t x = blockIdx.x * TILE_WIDTH + threadIdx.x, channel = x % p.channels;
  const bool scored = x < p.scores.width && channel < p.scored_channels;
  for (uint32_t y = blockIdx.y * p.tile_rows; y < p.scores.height; y += gridDim.y * p.tile_rows) {
    Tile<Measure, ROWS> tile{p, shared, channel, scored, x - p.left, y - p.above};
    tile.add_template();
    score_tile(p, tile, x, y, scored ? min(p.scores.height - y, p.tile_rows) : 0);
  }
}

template <class Measure, bool TALL>
struct Shape {
  static constexpr int REAL_BYTES = sizeof(Real<typename Measure::Element>);
  static constexpr int ROWS = TALL ? TALL_BYTES / REAL_BYTES : SHORT_ROWS;
  // The minimum number of blocks per multiprocessor for __launch_bounds__. On an H100, one more
  // makes registers spill: at 2048x2048 with a 32x32 template, Norm_32f_C1R then takes 249 us
  // instead of 221, and NormLevel_8u32f_C1R takes 188 us instead of 165.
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
    match_single<Measure>(p, blockIdx.x, blockIdx.y);                                           \
  }

#define RNPP_MATCH_TENSOR_KERNEL(name, Measure)                                                 \
  extern "C" __global__ __launch_bounds__(TENSOR_THREADS,                                       \
                                          2) void name(const __grid_constant__ MatchParams p) { \
    match_tensor<Measure>(p);                                                                   \
  }

#define RNPP_MATCH_DIRECT_KERNEL(name, Measure, ROWS)                \
  extern "C" __global__ __launch_bounds__(DIRECT_THREADS) void name( \
      const __grid_constant__ MatchParams p) {                       \
    match_direct<Measure, ROWS>(p);                                  \
  }
