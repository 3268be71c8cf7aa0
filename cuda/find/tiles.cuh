// The kernel for small templates, which also mends what the tensor kernel has marked. It sums as
// the tall kernel of template matching does, with a thread for each sample. A tile is cut to whole
// pixels, and the thread of a pixel's first channel ranks its windows.
#pragma once

#include "find/single.cuh"
#include "matching/kernel.cuh"

template <class Measure>
constexpr int TILE_ROWS = IS_BYTE<typename Measure::Element> ? BYTE_TILE_ROWS : FLOAT_TILE_ROWS;

template <class Measure>
using Sums = Tile<Measure, TILE_ROWS<Measure>>;

// The windows that a thread ranks: `count` of them, downwards from (x, y).
struct Stack {
  const Ranks& ranks;
  uint32_t x, y, count;

  DEVICE uint32_t index(uint32_t row) const { return index_of(ranks, x, y + row); }
};

// A thread's terms, and what needs a closer look in floating point.
template <class Measure>
struct TileTerms {
  using T = typename Measure::Element;
  static constexpr int ROWS = TILE_ROWS<Measure>;

  Joint windows[ROWS];
  // It has a bit for each window that may be a copy of the template.
  uint32_t copies = 0;
  // Whether the energy of a window may have overflowed or underflowed.
  bool has_suspect = false;

  // Takes the terms of the thread's own channel, whose first `rows` windows lie in the source.
  DEVICE TileTerms(const MatchParams& p, const Sums<Measure>& tile, uint32_t rows) {
    const auto summary = tile.shared.summaries[tile.channel];
    unrolled<ROWS>([&](uint32_t row) {
      const auto terms = Measure::terms(p, tile.windows[row], summary, tile.pivot);
      windows[row] = {terms.numerator, terms.energy};
      if constexpr (IS_PIVOTED<Measure>) {
        const float energy = summary.energy.value(), squares = tile.windows[row].squares;
        const auto is_near = [&](float term) {
          return term == energy || is_near_energy(p, term, energy, squares);
        };
        copies |= uint32_t(is_near(terms.energy) && is_near(terms.numerator)) << row;
        has_suspect |= row < rows && is_suspect<T>(terms.energy, tile.pivot);
      }
    });
  }

  // Adds the terms of the next two threads. The whole block calls this, once it has finished with
  // the staged `source`. The last two threads of a block have no pixel.
  template <class W, int SPAN>
  DEVICE void add_channels(W (&source)[SPAN][2 * TILE_WIDTH]) {
    static_assert(SPAN > ROWS && sizeof(W) == sizeof(float));
    W* const column = source[0] + threadIdx.x;
    const auto at = [&](int row, int half) -> W* { return column + (2 * row + half) * TILE_WIDTH; };
    __syncthreads();
    unrolled<ROWS>([&](int row) {
      *at(row, 0) = reinterpret<W>(windows[row].numerator);
      if (Measure::CENTRED) *at(row, 1) = reinterpret<W>(windows[row].energy);
    });
    if (IS_PIVOTED<Measure>) *at(ROWS, 0) = reinterpret<W>(copies << 1 | has_suspect);
    __syncthreads();
    if (threadIdx.x + 2 >= TILE_WIDTH) return;
#pragma unroll 1
    for (int next = 1; next <= 2; ++next) {
      unrolled<ROWS>([&](int row) {
        windows[row].add(reinterpret<float>(at(row, 0)[next]),
                         Measure::CENTRED ? reinterpret<float>(at(row, 1)[next]) : 0);
      });
      if constexpr (IS_PIVOTED<Measure>) {
        const uint32_t flags = reinterpret<uint32_t>(at(ROWS, 0)[next]);
        copies &= flags >> 1, has_suspect |= flags & 1;
      }
    }
  }
};

// Gives the perfect rank to those of the windows in `rows` that equal the template, and returns the
// best key among them. The whole warp calls this, and compares one window at a time.
template <class T>
DEVICE Key rank_copies(const MatchParams& p, Stack stack, uint32_t rows) {
  // On a smooth gradient every window is a candidate, but few have the template's first sample.
  for (uint32_t left = rows; left != 0; left &= left - 1) {
    const uint32_t row = __ffs(left) - 1;
    const T first = sample<T>(p.source, stack.x * p.channels, stack.y + row);
    if (first != sample<T>(p.pattern, 0, 0)) rows ^= 1u << row;
  }
  Key best;
  while (const uint32_t lanes = __ballot_sync(WHOLE_WARP, rows != 0)) {
    const uint32_t owner = __ffs(lanes) - 1, row = __ffs(__shfl_sync(WHOLE_WARP, rows, owner)) - 1;
    const uint32_t left = __shfl_sync(WHOLE_WARP, stack.x, owner) * p.channels, top = stack.y + row;
    const bool differs =
        Share::of_lane(p.pattern.width)
            .any(p.pattern.width, p.pattern.height, [&](uint32_t x, uint32_t y) {
              return sample<T>(p.source, left + x, top + y) != sample<T>(p.pattern, x, y);
            });
    const bool is_copy = !__any_sync(WHOLE_WARP, differs);
    if (threadIdx.x % WARP != owner) continue;
    if (is_copy) best.join(write_rank(stack.ranks, stack.index(row), PERFECT_RANK));
    rows &= rows - 1;
  }
  return best;
}

// Ranks the thread's windows of a summed tile, and returns their best key. The whole block calls
// this.
template <class Measure, class T = typename Measure::Element>
DEVICE Key rank_tile(const MatchParams& p, const Sums<Measure>& tile, Stack stack) {
  TileTerms<Measure> terms(p, tile, min(stack.ranks.height - stack.y, p.tile_rows));
  if (p.channels != 1) terms.add_channels(tile.shared.source);
  float pattern_energy = 0;
  bool is_template_extreme = false;
#pragma unroll 1
  for (uint32_t channel = 0; Measure::CENTRED && channel < p.channels; ++channel) {
    pattern_energy += tile.shared.summaries[channel].energy.value();
    is_template_extreme |= tile.shared.summaries[channel].is_extreme;
  }

  const auto pattern = Energy<float>::of(pattern_energy);
  Key best;
  uint32_t imperfect = 0;
  unrolled<TILE_ROWS<Measure>>([&](uint32_t row) {
    const uint32_t rank = terms.windows[row].template rank<Measure>(p, pattern);
    if (row >= stack.count) return;
    best.join(write_rank(stack.ranks, stack.index(row), rank));
    imperfect |= uint32_t(rank != 0 && rank != PERFECT_RANK) << row;
  });
  if constexpr (IS_PIVOTED<Measure>) best.join(rank_copies<T>(p, stack, terms.copies & imperfect));
  if constexpr (IS_FLOAT<T> && Measure::CENTRED) {
    const bool has_suspect = terms.has_suspect && stack.count != 0;
    bool is_source_extreme = false;
    if (__any_sync(WHOLE_WARP, has_suspect)) {
      const uint32_t left = tile.x - threadIdx.x % WARP, width = WARP - 1 + p.pattern.width;
      is_source_extreme =
          __any_sync(WHOLE_WARP, has_extreme<T>(p.source, Share::of_lane(width), left, stack.y,
                                                width, p.tile_rows + p.pattern.height - 1));
    }
    if (is_template_extreme || has_suspect && is_source_extreme) {
      best = Key{};
#pragma unroll 1
      for (uint32_t row = 0; row < stack.count; ++row) {
        const uint32_t rank = rank_in_doubles(p, tile.x, stack.y + row);
        best.join(write_rank(stack.ranks, stack.index(row), rank));
      }
    }
  }
  return best;
}

// Ranks the marked windows of the block's tile one by one, and joins the keys of all its windows to
// `best`. If the marks are so many that it is faster to sum the whole tile, it only returns false.
// The whole block calls this.
template <class Measure>
DEVICE bool mend_marks(const MatchParams& p, Stack stack, Key& best) {
  __shared__ uint32_t count, indices[MOST_SINGLE_MENDS];
  uint32_t ranks[TILE_ROWS<Measure>], marked = 0;
  unrolled<TILE_ROWS<Measure>>([&](uint32_t row) {
    ranks[row] = row < stack.count ? rank_at(stack.ranks, stack.index(row)) : 0;
  });
  Key own;
  unrolled<TILE_ROWS<Measure>>([&](uint32_t row) {
    marked |= uint32_t(ranks[row] == MARK) << row;
    if (ranks[row] != MARK) own.join(Key::of(ranks[row], stack.index(row)));
  });
  if (threadIdx.x == 0) count = 0;
  if (__syncthreads_or(marked)) {
    uint32_t at = atomicAdd(&count, __popc(marked));
    for (; marked != 0 && at < MOST_SINGLE_MENDS; marked &= marked - 1) {
      indices[at++] = stack.index(__ffs(marked) - 1);
    }
    __syncthreads();
    const uint32_t total = count, width = stack.ranks.width;
    if (total * p.channels > MOST_SINGLE_MENDS) return false;
#pragma unroll 1
    for (uint32_t i = 0; i < total; ++i) {
      const uint32_t index = indices[i],
                     rank = rank_single<Measure>(p, index % width, index / width);
      if (threadIdx.x == 0) own.join(write_rank(stack.ranks, index, rank));
    }
  }
  best.join(own);
  return true;
}

// Each block takes tiles of one tile column, in a grid-stride loop down the windows.
template <class Measure, class T = typename Measure::Element>
DEVICE void rank_tiles(const RankParams& params) {
  const MatchParams& p = params.sums;
  const Ranks& ranks = params.ranks;
  __shared__ typename Sums<Measure>::Shared shared;
  const uint32_t column = threadIdx.x / p.channels, channel = threadIdx.x % p.channels;
  const uint32_t x = blockIdx.x * p.tile_columns + column;
  const bool is_summed = column < p.tile_columns && x < ranks.width;
  // A distance in floating point takes nothing from the template's sums.
  bool needs_summary = Measure::CENTRED;
  Key best;
  for (uint32_t y = blockIdx.y * p.tile_rows; y < ranks.height; y += gridDim.y * p.tile_rows) {
    const Stack stack{ranks, x, y,
                      is_summed && channel == 0 ? min(ranks.height - y, p.tile_rows) : 0};
    if constexpr (IS_FLOAT<T>) {
      if (p.mends && mend_marks<Measure>(p, stack, best)) continue;
    }
    // The summaries are first read after the first barrier in `stage`, so none is needed here.
    if (needs_summary) summarise<Measure>(p, shared.summaries);
    needs_summary = false;
    Sums<Measure> tile{p, shared, channel, is_summed, x * p.channels + channel, y};
    tile.add_template();
    best.join(rank_tile(p, tile, stack));
  }
  write_block_key<TILE_WIDTH>(ranks, best);
}
