// The kernel for large templates. A block scores one channel of a square tile of windows. It takes
// the sums of products from the tensor cores, and the windows' own sums from running sums.
#pragma once

#include "matching/copies.cuh"
#include "matching/fixed_point.cuh"
#include "matching/products.cuh"
#include "matching/running.cuh"

template <class T>
struct TensorShared {
  Totals totals;
  union {
    Piece<T> piece;
    Bands bands;
  };
};

template <class Measure, class T>
DEVICE Summary<T, int64_t> summarise_plane(const MatchParams& p, const Plane<T>& pattern) {
  const WideMoments sum = sum_share(pattern, p.columns, p.pattern.height);
  const auto add = [](uint64_t a, uint64_t b) { return a + b; };
  return exact_summary<Measure, int64_t>(p.pixels << 8 * DROPPED_DIGITS<T>,
                                         join_threads(sum.values, add),
                                         join_threads(sum.squares, add));
}

// A block's tile: its first score, and its size in windows.
template <class T>
struct TensorTile {
  const MatchParams& p;
  uint32_t left, top;
  uint2 size;

  static DEVICE TensorTile of_block(const MatchParams& p) {
    const uint32_t column = blockIdx.x / p.scored_channels * p.tile_columns;
    const uint32_t top = blockIdx.y * p.tile_rows;
    return {p,
            column * p.channels + blockIdx.x % p.scored_channels,
            top,
            {min(p.scores.width / p.channels - column, p.tile_columns),
             min(p.scores.height - top, p.tile_rows)}};
  }

  DEVICE Plane<T> source() const { return {p.source, p.channels, left - p.left, top - p.above}; }
  DEVICE Plane<T> pattern() const { return {p.pattern, p.channels, left % p.channels, 0}; }

  DEVICE void write(uint32_t x, uint32_t y, float score, bool is_inside = true) const {
    write_scores<T>(p, left + x * p.channels, top + y, {score}, is_inside);
  }

  template <class Score>
  DEVICE void fill(Score score) const {
    Share::of_thread().each(size.x, size.y,
                            [&](uint32_t x, uint32_t y) { write(x, y, score(x, y)); });
  }
};

DEVICE Window<int64_t> window_of(int64_t main, WideMoments moments) {
  return {main, int64_t(moments.squares), int64_t(moments.values)};
}

template <class Measure, class T>
DEVICE void score_integers(const MatchParams& p, TensorTile<T> tile, TensorShared<T>& shared) {
  const Plane<T> source = tile.source(), pattern = tile.pattern();
  sum_products(p, shared.totals, shared.piece, source, pattern, Lowest{}, tile.size);
  if (is_plain_sum<Measure>(p)) {
    return tile.fill([&](uint32_t x, uint32_t y) { return to_float(shared.totals.at(x, y)); });
  }
  const auto summary = summarise_plane<Measure>(p, pattern);
  RunningSums<T> sums;
  sums.find(p, shared.bands, source);
  sums.template each<1>(tile.size, [&](uint32_t x, uint32_t y, WideMoments own, bool is_inside) {
    const auto terms = Measure::terms(p, window_of(shared.totals.at(x, y), own), summary, 0);
    tile.write(x, y, Measure::score(p, terms, summary.energy), is_inside);
  });
}

// Returns whether six products of digits are enough for every window of the tile, instead of eight.
// That can be known beforehand only if the error does not depend on the numerator.
template <class Measure>
DEVICE bool are_six_enough(const MatchParams& p, uint2 size, const RunningSums<float>& sums,
                           float pattern_energy) {
  float least = Ends<float>::TOP;
  if constexpr (!Measure::IS_DISTANCE) {
    // The high halves of the sums are enough for this estimate.
    sums.each<BAND_ROWS>(size, [&](uint32_t, uint32_t, WideMoments own, bool is_inside) {
      const float mean = int32_t(own.values >> 16) * (0x1p16f * p.floats.per_pixel);
      const float square = uint32_t(own.squares >> 28) * (0x1p36f * p.floats.per_pixel);
      if (is_inside) least = fminf(least, Measure::CENTRED ? fmaf(-mean, mean, square) : square);
    });
  }
  return __syncthreads_and(!Measure::IS_DISTANCE && !is_plain_sum<Measure>(p) &&
                           is_accurate<Measure>(p, 2, 0, 0.9f * least, pattern_energy));
}

template <class Measure>
DEVICE void score_floats(const MatchParams& p, TensorTile<float> tile,
                         TensorShared<float>& shared) {
  Plane<float> source = tile.source(), pattern = tile.pattern();
  if (!choose_scales<Measure>(p, source, pattern, tile.size)) {
    return tile.fill([](uint32_t, uint32_t) { return __uint_as_float(MARK); });
  }
  // A term times this is a mean over the window.
  constexpr float UNIT = 1 << 8 * DROPPED_DIGITS<float>;
  const float to_mean = p.floats.per_pixel * (Measure::CENTRED ? p.floats.per_pixel : UNIT);
  const auto summary = summarise_plane<Measure>(p, pattern);
  const float pattern_energy = summary.energy.value() * to_mean;
  RunningSums<float> sums;
  sums.find(p, shared.bands, source);

  const bool is_exact = source.lowest_digit != 0;
  const int weight = 1 + are_six_enough<Measure>(p, tile.size, sums, pattern_energy);
  const Lowest lowest{source.lowest_digit, pattern.lowest_digit,
                      is_exact ? source.lowest_digit + pattern.lowest_digit : weight};
  sum_products(p, shared.totals, shared.piece, source, pattern, lowest, tile.size);

  const float unscale = 1 / source.scale, to_sum = UNIT * unscale / pattern.scale;
  sums.each<1>(tile.size, [&](uint32_t x, uint32_t y, WideMoments own, bool is_inside) {
    auto terms = Measure::terms(p, window_of(shared.totals.at(x, y), own), summary, 0);
    const float level = rintf(terms.flat_sum * p.floats.per_pixel * unscale) + source.middle;
    terms.flat_sum = level * p.floats.area;
    const float score = is_plain_sum<Measure>(p) ? terms.numerator * to_sum
                                                 : Measure::score(p, terms, summary.energy);
    bool is_sure = is_exact | is_accurate<Measure>(p, weight, terms.numerator * to_mean,
                                                   terms.energy * to_mean, pattern_energy);
    // A copy of the template must score exactly 1.
    if (!Measure::IS_DISTANCE && score < 1 && score > 1 - 2 * MOST_FIXED_POINT_ERROR) {
      is_sure &=
          differs<float>(p, Share::whole(), tile.left + x * p.channels, tile.top + y, CORNER);
    }
    tile.write(x, y, is_sure ? score : __uint_as_float(MARK), is_inside);
  });
}

template <class Measure, class T = typename Measure::Element>
DEVICE void match_tensor(const MatchParams& p) {
  static_assert(sizeof(TensorShared<T>) == TOTALS_BYTES + DIGITS<T> * DIGIT_BYTES);
  extern __shared__ uint4 dynamic_shared[];
  auto& shared = *reinterpret_cast<TensorShared<T>*>(dynamic_shared);
  if constexpr (IS_FLOAT<T>) {
    score_floats<Measure>(p, TensorTile<T>::of_block(p), shared);
  } else {
    score_integers<Measure>(p, TensorTile<T>::of_block(p), shared);
  }
}
