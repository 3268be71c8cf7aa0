// The kernel for large templates. A block sums a tile of windows as `matching/tensor.cuh` does, one
// channel after another, and then ranks them. One kernel serves both measures.
#pragma once

#include "find/joint.cuh"
#include "matching/tensor.cuh"

static_assert(MARK > PERFECT_RANK && MARK < RULED_OUT, "no rank is a mark");

// What the block knows of the channels so far. It lies in shared memory, because the loop over the
// products needs every register. Thread 0 writes it, and a barrier follows before it is read.
template <class T>
struct TensorTerms {
  // The current channel's summary of the template, and the factors of its terms.
  Summary<T, int64_t> summary;
  Joint factors;
  float pattern_energy;
  // For the channels that were rounded to fixed point: the sums of the squares of one step of the
  // source and of the template, and the greatest weight of the products that were summed first.
  float source_steps, pattern_steps;
  int weight;

  // Returns the current channel's terms for a window.
  DEVICE Joint of(const MatchParams& p, Window<int64_t> window) const {
    const auto terms = Either<T>::terms(p, window, summary, 0);
    return {terms.numerator * factors.numerator, terms.energy * factors.energy};
  }

  DEVICE void take(const Summary<T, int64_t>& own, Joint own_factors, float pattern_factor) {
    summary = own, factors = own_factors;
    pattern_energy += own.energy.value() * pattern_factor;
  }

  DEVICE void sum_integers(const MatchParams& p, TensorShared<T>& shared, const Plane<T>& source,
                           const Plane<T>& pattern, uint2 size, RunningSums<T>& sums) {
    sum_products(p, shared.totals, shared.piece, source, pattern, Lowest{}, size);
    const auto own = summarise_plane<Coefficient<T>>(p, pattern);
    if (threadIdx.x == 0) take(own, {1, 1}, 1);
    sums.find(p, shared.bands, source);
  }

  // Each channel has scales of its own, so its terms are added in the units of the samples. Those
  // of a coefficient are multiplied by the area, and those of a distance are plain sums.
  DEVICE void sum_floats(const MatchParams& p, TensorShared<T>& shared, const Plane<T>& source,
                         const Plane<T>& pattern, uint2 size, RunningSums<T>& sums) {
    const auto own = summarise_plane<Coefficient<T>>(p, pattern);
    const float step = 1 / source.scale, pattern_step = 1 / pattern.scale;
    const float unit = p.normalised ? 1 : 1 << 8 * DROPPED_DIGITS<T>;
    if (threadIdx.x == 0)
      take(own, {unit * step * pattern_step, step * step}, pattern_step * pattern_step);
    const bool is_exact = source.lowest_digit != 0;
    if (threadIdx.x == 0 && !is_exact)
      source_steps += step * step, pattern_steps += pattern_step * pattern_step;
    sums.find(p, shared.bands, source);
    const float mean = summary.energy.value() * p.floats.per_pixel * p.floats.per_pixel;
    // Its barrier also frees the bands, so it is called for a distance too.
    const bool takes_six = are_six_enough<Coefficient<T>>(p, size, sums, mean);
    const int own_weight = 1 + (takes_six && p.normalised);
    if (threadIdx.x == 0 && !is_exact) weight = max(weight, own_weight);
    const Lowest lowest{source.lowest_digit, pattern.lowest_digit,
                        is_exact ? source.lowest_digit + pattern.lowest_digit : own_weight};
    sum_products(p, shared.totals, shared.piece, source, pattern, lowest, size);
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

  __shared__ TensorTerms<T> terms;
  if (threadIdx.x == 0) terms = {};
  // The windows' terms wait in local memory for the next channel. The last channel ranks them at
  // once, so a single channel never touches it.
  Joint earlier[BAND_ROWS][2];
  Key best;
#pragma unroll 1
  for (uint32_t channel = 0; channel < p.channels; ++channel) {
    // The channel before has been using the shared memory.
    if (channel != 0) __syncthreads();
    Plane<T> source{p.source, p.channels, left * p.channels + channel, top};
    Plane<T> pattern{p.pattern, p.channels, channel, 0};
    RunningSums<T> sums;
    if constexpr (IS_FLOAT<T>) {
      const bool has_scales = p.normalised ? choose_scales<Coefficient<T>>(p, source, pattern, size)
                                           : choose_scales<Distance<T>>(p, source, pattern, size);
      if (!has_scales) {
        return Share::of_thread().each(size.x, size.y, [&](uint32_t x, uint32_t y) {
          rank_at(ranks, index_of(ranks, left + x, top + y)) = MARK;
        });
      }
      terms.sum_floats(p, shared, source, pattern, size, sums);
    } else {
      terms.sum_integers(p, shared, source, pattern, size, sums);
    }
    const TensorTerms<T> known = terms;
    sums.template each<1>(size, [&](uint32_t x, uint32_t y, WideMoments own, bool is_inside) {
      Joint window = known.of(p, window_of(shared.totals.at(x, y), own));
      Joint& sum = earlier[y % BAND_ROWS][x % 2];
      if (channel != 0) window.add(sum.numerator, sum.energy);
      if (channel + 1 < p.channels) {
        sum = window;
      } else if (is_inside) {
        const uint32_t rank = known.rank(p, window, left + x, top + y);
        best.join(write_rank(ranks, index_of(ranks, left + x, top + y), rank));
      }
    });
  }
  if constexpr (!IS_FLOAT<T>) write_block_key<TENSOR_THREADS>(ranks, best);
}
