// The kernel for large templates. A block sums a tile of windows as `matching/tensor.cuh` does, one
// channel after another, and then ranks them. One kernel serves both measures.
#pragma once

#include "find/joint.cuh"
#include "matching/tensor.cuh"

static_assert(MARK > PERFECT_RANK && MARK < RULED_OUT, "no rank is a mark");

// What a thread has added up over the channels so far.
template <class T>
struct TensorTerms {
  // They are laid out as the thread's running sums are.
  Joint windows[BAND_ROWS][2];
  float pattern_energy;
  // For the channels that were rounded to fixed point: the sums of the squares of one step of the
  // source and of the template, and the greatest weight of the products that were summed first.
  float source_steps, pattern_steps;
  int weight;

  DEVICE Joint& at(uint32_t x, uint32_t y) { return windows[y % BAND_ROWS][x % 2]; }

  // Adds one channel's terms, each multiplied by its factor.
  DEVICE void add(const MatchParams& p, const Totals& totals, const RunningSums<T>& sums,
                  const Summary<T, int64_t>& summary, Joint factors) {
    sums.template each<1>({}, [&](uint32_t x, uint32_t y, WideMoments own, bool) {
      const auto window = window_of(totals.at(x, y), own);
      const auto terms = Either<T>::terms(p, window, summary, 0);
      at(x, y).add(terms.numerator * factors.numerator, terms.energy * factors.energy);
    });
  }

  DEVICE void add_integers(const MatchParams& p, TensorShared<T>& shared, const Plane<T>& source,
                           const Plane<T>& pattern, uint2 size) {
    sum_products(p, shared.totals, shared.piece, source, pattern, Lowest{}, size);
    const auto summary = summarise_plane<Coefficient<T>>(p, pattern);
    pattern_energy += summary.energy.value();
    RunningSums<T> sums;
    sums.find(p, shared.bands, source);
    add(p, shared.totals, sums, summary, {1, 1});
  }

  // Each channel has scales of its own, so its terms are added in the units of the samples. Those
  // of a coefficient are multiplied by the area, and those of a distance are plain sums.
  DEVICE void add_floats(const MatchParams& p, TensorShared<T>& shared, const Plane<T>& source,
                         const Plane<T>& pattern, uint2 size) {
    const auto summary = summarise_plane<Coefficient<T>>(p, pattern);
    RunningSums<T> sums;
    sums.find(p, shared.bands, source);
    const float mean = summary.energy.value() * p.floats.per_pixel * p.floats.per_pixel;
    // Its barrier also frees the bands, so it is called for a distance too.
    const bool takes_six = are_six_enough<Coefficient<T>>(p, size, sums, mean);
    const int own_weight = 1 + (takes_six && p.normalised);
    const bool is_exact = source.lowest_digit != 0;
    const Lowest lowest{source.lowest_digit, pattern.lowest_digit,
                        is_exact ? source.lowest_digit + pattern.lowest_digit : own_weight};
    sum_products(p, shared.totals, shared.piece, source, pattern, lowest, size);

    const float step = 1 / source.scale, pattern_step = 1 / pattern.scale;
    if (!is_exact) {
      source_steps += step * step, pattern_steps += pattern_step * pattern_step;
      weight = max(weight, own_weight);
    }
    const float unit = p.normalised ? 1 : 1 << 8 * DROPPED_DIGITS<T>;
    pattern_energy += summary.energy.value() * (pattern_step * pattern_step);
    add(p, shared.totals, sums, summary, {unit * step * pattern_step, step * step});
  }

  // Returns whether a score of floats is within its bound. The channels' rounding errors form one
  // vector, whose length is at most that of a single channel with the root of `source_steps` as its
  // step. By the Cauchy-Schwarz inequality, the same steps bound the products that were left out.
  DEVICE bool is_sure(const MatchParams& p, Joint window) const {
    if (source_steps == 0) return true;
    const float per_pixel = p.floats.per_pixel;
    const auto mean = [&](float sum, float steps) { return __fdividef(sum, steps) * per_pixel; };
    // A distance is not divided by the energies, so they add no error.
    constexpr float TOP = Ends<float>::TOP;
    if (!p.normalised) {
      return is_accurate<Distance<T>>(p, weight, mean(window.numerator, source_steps), TOP, TOP);
    }
    return is_accurate<Coefficient<T>>(p, weight, 0, mean(window.energy, source_steps) * per_pixel,
                                       mean(pattern_energy, pattern_steps) * per_pixel);
  }

  // Returns the rank of the window at (x, y) of the source, or a mark if fixed point cannot give
  // it.
  DEVICE uint32_t rank(const MatchParams& p, Joint window, uint32_t x, uint32_t y) const {
    const float score = window.score<Either<T>>(p, Energy<float>::of(pattern_energy));
    if constexpr (IS_FLOAT<T>) {
      const bool is_nearly_one =
          p.normalised && score < 1 && score > 1 - 2 * MOST_FIXED_POINT_ERROR;
      const bool may_be_copy =
          is_nearly_one && !differs<T>(p, Share::whole(), x * p.channels, y, CORNER);
      if (may_be_copy || !is_sure(p, window)) return MARK;
    }
    return rank_of(!p.normalised, score);
  }
};

// The grid is one row, with the tiles in row-major order. For floats, the keys are left to the
// launch that mends the marks.
template <class T>
DEVICE void rank_tensor(const RankParams& params) {
  const MatchParams& p = params.sums;
  const Ranks& ranks = params.ranks;
  extern __shared__ uint4 dynamic_shared[];
  auto& shared = *reinterpret_cast<TensorShared<T>*>(dynamic_shared);
  const uint32_t across = (ranks.width - 1) / p.tile_columns + 1;
  const uint32_t left = blockIdx.x % across * p.tile_columns,
                 top = blockIdx.x / across * p.tile_rows;
  const uint2 size{min(ranks.width - left, p.tile_columns), min(ranks.height - top, p.tile_rows)};

  TensorTerms<T> terms{};
  bool has_scales = true;
#pragma unroll 1
  for (uint32_t channel = 0; channel < p.channels; ++channel) {
    // The channel before has been using the shared memory.
    if (channel != 0) __syncthreads();
    Plane<T> source{p.source, p.channels, left * p.channels + channel, top};
    Plane<T> pattern{p.pattern, p.channels, channel, 0};
    if constexpr (IS_FLOAT<T>) {
      has_scales = p.normalised ? choose_scales<Coefficient<T>>(p, source, pattern, size)
                                : choose_scales<Distance<T>>(p, source, pattern, size);
      if (!has_scales) break;
      terms.add_floats(p, shared, source, pattern, size);
    } else {
      terms.add_integers(p, shared, source, pattern, size);
    }
  }

  Key best;
#pragma unroll 1
  for (uint32_t row = 0; row < BAND_ROWS; ++row) {
    unrolled<2>([&](uint32_t column) {
      const uint32_t x = RunningSums<T>::left() + column, y = RunningSums<T>::top() + row;
      if (x >= size.x || y >= size.y) return;
      const uint32_t rank = has_scales ? terms.rank(p, terms.at(x, y), left + x, top + y) : MARK;
      best.join(write_rank(ranks, index_of(ranks, left + x, top + y), rank));
    });
  }
  if constexpr (!IS_FLOAT<T>) write_block_key<TENSOR_THREADS>(ranks, best);
}
