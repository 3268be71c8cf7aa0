// Takes the best windows in turn, and rules out those that are too near to each.
#pragma once

#include "find/ranks.cuh"

static_assert(CELL_SIDE == WARP);

// It has the layout of RnppiMatch.
struct Match {
  int32_t x, y;
  float score, subpixel_x, subpixel_y;
};

// A range of columns or rows of windows, or of cells.
struct Interval {
  uint32_t first, count;

  // The windows that are less than `separation` from `at`, among `side` of them.
  static DEVICE Interval around(uint32_t at, uint32_t separation, uint32_t side) {
    const uint32_t first = at - min(at, separation - 1);
    return {first, min(at + separation, side) - first};
  }

  DEVICE bool has(uint32_t at) const { return at - first < count; }

  // The cells that these windows meet.
  DEVICE Interval cells() const {
    return {first / CELL_SIDE, (first + count - 1) / CELL_SIDE - first / CELL_SIDE + 1};
  }
};

DEVICE uint32_t cells_across(const Ranks& ranks) { return Interval{0, ranks.width}.cells().count; }

// Rules out the windows of a cell that lie in `columns` and `rows`, and writes the key of the rest.
// The whole warp calls this.
DEVICE void update_cell(const Ranks& ranks, uint32_t across, uint32_t down, Interval columns,
                        Interval rows) {
  constexpr int BATCH = 16;
  const uint32_t x = across * CELL_SIDE + threadIdx.x % WARP;
  const uint32_t height = x < ranks.width ? ranks.height : 0;
  Key best;
#pragma unroll 1
  for (uint32_t top = down * CELL_SIDE; top < (down + 1) * CELL_SIDE; top += BATCH) {
    uint32_t loaded[BATCH];
    unrolled<BATCH>([&](uint32_t row) {
      loaded[row] = top + row < height ? rank_at(ranks, index_of(ranks, x, top + row)) : RULED_OUT;
    });
    unrolled<BATCH>([&](uint32_t row) {
      const uint32_t rank = loaded[row], index = index_of(ranks, x, top + row);
      if (rank >= RULED_OUT) return;
      if (columns.has(x) && rows.has(top + row)) {
        rank_at(ranks, index) = rank | RULED_OUT;
      } else {
        best.join(Key::of(rank, index));
      }
    });
  }
  join_lanes<1, WARP>(best);
  if (threadIdx.x % WARP == 0) key_at(ranks, down * cells_across(ranks) + across) = best;
}

// Returns the offset of the vertex of the parabola through a window's score and those of its two
// neighbours. It is 0 if the score is perfect, or is not a peak between two scores.
DEVICE float vertex(const SelectParams& p, Key key, bool is_inner, uint32_t stride) {
  const auto neighbour = [&](uint32_t index) {
    return is_inner ? rank_at(p.ranks, index) & ~RULED_OUT : 0;
  };
  const uint32_t one = neighbour(key.index() - stride), other = neighbour(key.index() + stride);
  const uint32_t rank = key.rank(), lower = min(one, other);
  const float score = score_of(p.is_distance, rank);
  const float before = fabsf(score_of(p.is_distance, one) - score);
  const float after = fabsf(score_of(p.is_distance, other) - score);
  const bool is_peak = lower != 0 && lower < rank && max(one, other) <= rank;
  return is_peak && rank != PERFECT_RANK ? 0.5f * ((before - after) / (before + after)) : 0;
}

DEVICE Match match_of(const SelectParams& p, Key key) {
  const uint32_t width = p.ranks.width, x = key.index() % width, y = key.index() / width;
  return {int32_t(x), int32_t(y), score_of(p.is_distance, key.rank()),
          x + vertex(p, key, x != 0 && x + 1 < width, 1),
          y + vertex(p, key, y != 0 && y + 1 < p.ranks.height, width)};
}

// Writes the key of each cell, with a warp for each. A search for one match needs no cells.
extern "C" __global__ __launch_bounds__(CELLS_THREADS) void rnpp_find_cells(
    const __grid_constant__ SelectParams p) {
  const uint32_t cell = blockIdx.x * (CELLS_THREADS / WARP) + threadIdx.x / WARP;
  const uint32_t across = cells_across(p.ranks);
  if (cell < p.key_count) update_cell(p.ranks, cell % across, cell / across, {}, {});
}

// One block writes all the matches. Its barriers order its own writes to scratch.
extern "C" __global__ __launch_bounds__(SELECT_THREADS) void rnpp_find_select(
    const __grid_constant__ SelectParams p) {
  __shared__ uint64_t chosen;
  const Ranks& ranks = p.ranks;
  Match* const matches = &global<Match>(p.matches);
  uint32_t found = 0;
  while (true) {
    Key best;
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < p.key_count; i += SELECT_THREADS)
      best.join(key_at(ranks, i));
    best = join_block<SELECT_THREADS>(Array<Key, 1>{best});
    if (threadIdx.x == 0) {
      chosen = best.bits;
      if (best.rank() >= p.least_rank) matches[found] = match_of(p, best);
    }
    __syncthreads();
    best.bits = chosen;
    if (best.rank() < p.least_rank || ++found == p.count) break;

    const auto columns = Interval::around(best.index() % ranks.width, p.separation, ranks.width);
    const auto rows = Interval::around(best.index() / ranks.width, p.separation, ranks.height);
    const Interval across = columns.cells(), down = rows.cells();
#pragma unroll 1
    for (uint32_t i = threadIdx.x / WARP; i < across.count * down.count;
         i += SELECT_THREADS / WARP) {
      update_cell(ranks, across.first + i % across.count, down.first + i / across.count, columns,
                  rows);
    }
    __syncthreads();
  }
#pragma unroll 1
  for (uint32_t i = found + threadIdx.x; i < p.count; i += SELECT_THREADS) {
    matches[i] = {-1, -1, Ends<float>::NOT_A_NUMBER, -1, -1};
  }
}
