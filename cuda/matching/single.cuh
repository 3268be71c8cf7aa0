// The kernel in which a whole block scores a single window, with the template divided among its
// threads. It is used when there are too few windows to fill the GPU with tiles.
#pragma once

#include "matching/extremes.cuh"
#include "matching/measures.cuh"

// Returns in every thread the N sums that `add(source, pattern, sums)` accumulates over the first
// `columns` columns of the window that starts at (x, y).
template <class T, class Total, int N, class Add>
DEVICE Array<Total, N> sum_window(const MatchParams& p, uint32_t x, uint32_t y, uint32_t channel,
                                  uint32_t columns, Add add) {
  const uint32_t lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
  Array<Total, N> totals{};
  for (uint32_t at = lane * p.channels; at < columns * p.channels; at += WARP * p.channels) {
    Word<T> sums[N] = {};
    const uint32_t height = x + at < p.source.width ? p.source.height : 0;
    uintptr_t in_source = address_of<T>(p.source, x + at, y + warp);
    uintptr_t in_pattern = address_of<T>(p.pattern, channel + at, warp);
    for (uint32_t top = warp; top < p.pattern.height; top += SINGLE_BATCH * warps) {
      // All loads of a batch are issued before the first one is used.
      T source[SINGLE_BATCH] = {}, pattern[SINGLE_BATCH] = {};
      unrolled<SINGLE_BATCH>([&](int i) {
        if (y + top + i * warps < height) source[i] = global<T>(in_source);
        if (top + i * warps < p.pattern.height) pattern[i] = global<T>(in_pattern);
        in_source += int64_t(warps) * p.source.step, in_pattern += int64_t(warps) * p.pattern.step;
      });
      unrolled<SINGLE_BATCH>([&](int i) {
        if (top + i * warps < p.pattern.height)
          add(lone_word<T>(source[i]), lone_word<T>(pattern[i]), sums);
      });
    }
    unrolled<N>([&](int i) { totals.at[i] += sums[i]; });
  }

  __shared__ Total of_warps[N][MOST_SINGLE_WARPS];
  unrolled<N>([&](int i) {
    const Total total = sum_of_lanes(totals.at[i]);
    if (lane == 0) of_warps[i][warp] = total;
  });
  __syncthreads();
  unrolled<N>([&](int i) { totals.at[i] = sum_of_lanes(lane < warps ? of_warps[i][lane] : 0); });
  return totals;
}

// Returns whether the block's window or the template has extreme samples (see extremes.cuh). The
// whole block calls this.
template <class T>
DEVICE bool block_has_extreme(const MatchParams& p, uint32_t left, uint32_t top) {
  const auto search = [&](const Image& image, uint32_t x, uint32_t y) {
    return has_extreme<T>(image, Share::of_thread(), x, y, p.pattern.width, p.pattern.height);
  };
  return __syncthreads_or(search(p.source, left, top) || search(p.pattern, 0, 0));
}

// Computes and writes the score at (x, y). The whole block calls this.
template <class Measure>
DEVICE void match_single(const MatchParams& p, uint32_t x, uint32_t y) {
  using T = typename Measure::Element;
  using W = Word<T>;
  using Total = If<IS_BYTE<T>, int64_t, W>;
  const uint32_t channel = x % p.channels, left = x - p.left, top = y - p.above;
  if (channel >= p.scored_channels) return;

  // The pivots are the means of the first columns of the window and of the template. Each is summed
  // as offsets from the first sample, so that it is exact for a flat region.
  W pivot = 0, centre = 0;
  if constexpr (IS_PIVOTED<Measure>) {
    pivot = sample<T>(p.source, left, top);
    centre = sample<T>(p.pattern, channel, 0);
    const uint32_t columns = min(p.columns, uint32_t(WARP));
    const auto offsets =
        sum_window<T, Total, 2>(p, left, top, channel, columns, [&](W source, W pattern, W* sums) {
          sums[0] += source - pivot;
          sums[1] += pattern - centre;
        });
    const W share = __fdividef(1, columns * p.pattern.height);
    pivot += offsets.at[0] * share;
    centre += offsets.at[1] * share;
  }

  const auto sums =
      sum_window<T, Total, 5>(p, left, top, channel, p.columns, [&](W source, W pattern, W* sums) {
        source -= pivot, pattern -= centre;
        sums[0] = Measure::add(source, pattern, sums[0]);
        sums[1] = add_products(source, source, sums[1]);
        sums[2] = add_products(pattern, pattern, sums[2]);
        if (Measure::CENTRED) sums[3] = add_values(source, sums[3]);
        if (Measure::CENTRED) sums[4] = add_values(pattern, sums[4]);
      });
  const auto [main, squares, pattern_squares, values, pattern_values] = sums.at;
  const auto summary = summary_of<Measure, Total>(p, centre, pattern_values, pattern_squares);
  const auto terms = Measure::terms(p, Window<Total>{main, squares, values}, summary, pivot);
  Real<T> score =
      is_plain_sum<Measure>(p) ? terms.numerator : Measure::score(p, terms, summary.energy);
  if constexpr (IS_FLOAT<T>) {
    const bool has_suspect =
        is_suspect<T>(terms.energy, pivot) || is_suspect<T>(summary.energy.value(), 0);
    if (has_suspect && !is_plain_sum<Measure>(p) && block_has_extreme<T>(p, left, top) &&
        threadIdx.x == 0) {
      score = score_scaled<Measure>(p, x, y);
    }
  }
  if (threadIdx.x == 0) write_scores<T>(p, x, y, {score}, 1);
}
