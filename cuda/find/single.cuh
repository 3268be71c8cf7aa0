// A whole block ranks a single window. That serves where there are too few windows for tiles, and
// for the few windows that the tensor kernel marks.
#pragma once

#include "find/joint.cuh"
#include "matching/single.cuh"

// Returns the rank of the window at (x, y) in thread 0. The whole block calls this, and passes a
// barrier. The window and the template are summed in the same order, so a copy is ranked perfect.
template <class Measure, class T = typename Measure::Element>
DEVICE uint32_t rank_single(const MatchParams& p, uint32_t x, uint32_t y) {
  using W = Word<T>;
  using Total = If<IS_BYTE<T>, int64_t, W>;
  Joint joint{};
  float pattern_energy = 0;
  bool has_suspect = false;
#pragma unroll 1
  for (uint32_t channel = 0; channel < p.channels; ++channel) {
    const uint32_t left = x * p.channels + channel;
    W pivot = 0, centre = 0;
    if constexpr (IS_PIVOTED<Measure>) {
      pivot = sample<T>(p.source, left, y), centre = sample<T>(p.pattern, channel, 0);
    }
    // A pivoted measure takes two passes. The first finds the means, from offsets that are exactly
    // 0 in a flat region. The second sums about those means.
#pragma unroll 1
    for (bool is_last = !IS_PIVOTED<Measure>;; is_last = true) {
      const auto add = [&](W source, W pattern, W* sums) {
        source -= pivot, pattern -= centre;
        sums[0] = Measure::add(source, pattern, sums[0]);
        sums[1] = add_products(source, source, sums[1]), sums[2] = add_values(source, sums[2]);
        sums[3] = add_products(pattern, pattern, sums[3]), sums[4] = add_values(pattern, sums[4]);
      };
      const uint32_t columns = is_last ? p.columns : min(p.columns, uint32_t(WARP));
      const auto sums = sum_window<T, Total, 5>(p, left, y, channel, columns, add);
      __syncthreads();
      if (is_last) {
        const auto summary = summary_of<Measure, Total>(p, centre, sums.at[4], sums.at[3]);
        const Window<Total> window{sums.at[0], sums.at[1], sums.at[2]};
        const auto terms = Measure::terms(p, window, summary, pivot);
        joint.add(terms.numerator, terms.energy), pattern_energy += summary.energy.value();
        has_suspect |=
            is_suspect<T>(terms.energy, pivot) || is_suspect<T>(summary.energy.value(), centre);
        break;
      }
      const float share = __fdividef(1, columns * p.pattern.height);
      pivot += sums.at[2] * share, centre += sums.at[4] * share;
    }
  }
  if constexpr (IS_FLOAT<T> && Measure::CENTRED) {
    if (has_suspect && block_has_extreme<T>(p, x * p.channels, y) && threadIdx.x == 0) {
      return rank_in_doubles(p, x * p.channels, y);
    }
  }
  return joint.rank<Measure>(p, Energy<float>::of(pattern_energy));
}

// The grid has a block for each window.
template <class Measure>
DEVICE void rank_singles(const RankParams& p) {
  const uint32_t rank = rank_single<Measure>(p.sums, blockIdx.x, blockIdx.y);
  const uint32_t index = index_of(p.ranks, blockIdx.x, blockIdx.y);
  if (threadIdx.x == 0) key_at(p.ranks, index) = write_rank(p.ranks, index, rank);
}
