// Gives a window that is an exact copy of the template a correlation of exactly 1. In floating
// point, a tile sums its products and its squares in different orders, so the computed score of a
// copy can fall just short of 1.
#pragma once

#include "matching/measures.cuh"
#include "matching/search.cuh"

// The side of the corner that a thread compares alone.
constexpr uint32_t CORNER = 8;

// Returns whether a window's term equals the template's energy, to within the rounding error of
// sums as large as `squares`. That holds for both terms of every copy, and for few other windows.
template <class R>
DEVICE bool is_near_energy(const MatchParams& p, R term, R energy, R squares) {
  constexpr R EPSILON = std::is_same_v<R, float> ? 0x1p-23 : 0x1p-52;
  return fabs(term - energy) < 2 * EPSILON * p.longest_sum * squares;
}

// Returns whether the window differs from the template in this thread's share of the top left
// `side` by `side` pixels.
template <class T>
DEVICE bool differs(const MatchParams& p, Share share, uint32_t x, uint32_t y, uint32_t side) {
  const uint32_t channel = x % p.channels;
  return share.any(
      min(p.columns, side), min(p.pattern.height, side), [&](uint32_t column, uint32_t row) {
        return sample<T>(p.source, x - p.left + column * p.channels, y - p.above + row) !=
               sample<T>(p.pattern, channel + column * p.channels, row);
      });
}

// Writes a score of 1 for each candidate window that is a copy. Bit i of `rows` marks the window at
// (x, y + i) as a candidate. If many threads have candidates, each first compares a corner of its
// own alone. The warp then compares the remaining candidates together. The whole warp calls this.
template <class T>
DEVICE void mark_copies(const MatchParams& p, uint32_t x, uint32_t y, uint32_t rows) {
  const uint32_t lane = threadIdx.x % WARP;
  const bool is_small = max(p.columns, p.pattern.height) <= CORNER;
  const auto mark = [&](uint32_t row) { write_scores<T>(p, x, y + row, {Real<T>(1)}, 1); };
  const bool are_few = __popc(__ballot_sync(WHOLE_WARP, rows != 0)) <= 4;
  uint32_t left = are_few ? rows : 0;
  for (; !are_few && rows != 0; rows &= rows - 1) {
    const uint32_t row = __ffs(rows) - 1;
    if (differs<T>(p, Share::whole(), x, y + row, CORNER)) continue;
    if (is_small) {
      mark(row);
    } else {
      left |= 1u << row;
    }
  }
  while (const uint32_t lanes = __ballot_sync(WHOLE_WARP, left != 0)) {
    const uint32_t owner = __ffs(lanes) - 1, row = __ffs(__shfl_sync(WHOLE_WARP, left, owner)) - 1;
    const bool is_other = __any_sync(WHOLE_WARP, differs<T>(p, Share::of_lane(p.columns),
                                                            x - lane + owner, y + row, UINT32_MAX));
    if (lane != owner) continue;
    if (!is_other) mark(row);
    left &= left - 1;
  }
}
