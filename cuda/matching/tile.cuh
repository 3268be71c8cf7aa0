// A block's tile of scores. Each thread accumulates ROWS vertically adjacent windows, and adjacent
// threads take adjacent samples of the same rows, whatever their channels. The template is staged
// through shared memory in rectangular pieces, each with the part of the source that it covers.
#pragma once

#include "matching/measures.cuh"

template <class Measure, int ROWS>
struct Tile {
  using T = typename Measure::Element;
  using W = Word<T>;
  // For bytes, the tall kernels get only templates whose sums fit in 32 bits. The short kernels use
  // 64 bits, which hold the sums of any template.
  using Total = If<IS_BYTE<T> && ROWS == SHORT_ROWS, int64_t, W>;

  static constexpr bool PIVOTED = IS_PIVOTED<Measure>;
  // The height of the tallest piece, in words.
  static constexpr int TALLEST = TALL_BYTES / sizeof(W) / DEPTH<T>;
  static constexpr int PER_VECTOR = VECTOR_BYTES / sizeof(W);

  // The number of source words that a thread's windows need for one column of a piece.
  template <int HEIGHT>
  static constexpr int SPAN = ROWS + (HEIGHT - 1) * DEPTH<T>;

  struct alignas(VECTOR_BYTES) Vector {
    W words[PER_VECTOR];
  };

  struct Shared {
    Vector pattern[TALLEST / PER_VECTOR][TILE_WIDTH];
    // A word starts at every row, so words of four vertically adjacent bytes overlap.
    W source[SPAN<TALLEST>][2 * TILE_WIDTH];
    Summary<T, Total> summaries[4];
  };

  const MatchParams& p;
  Shared& shared;
  uint32_t channel;
  // Whether this thread has scores to write. If not, it only helps to stage data in shared memory.
  bool scored;
  // Where the thread's first window starts in the source.
  uint32_t x, y;
  Real<T> pivot = 0;
  Window<Total> windows[ROWS] = {};

  // Sets the pivot to the mean of a staged row that lies inside all of the thread's windows. Their
  // variances then suffer little cancellation, that of a flat window is exactly 0, and a NaN
  // affects only the windows that contain it.
  DEVICE void choose_pivot(uint32_t width) {
    const W* row = shared.source[p.tile_rows - 1] + threadIdx.x;
    W offsets = 0;
#pragma unroll 2
    for (uint32_t at = p.channels; at < width; at += p.channels) offsets += row[at] - row[0];
    pivot = row[0] + offsets * __fdividef(1, min(p.columns, PIECE_COLUMNS));
  }

  // Copies a piece of the template, `width` samples from (left, top), into shared memory, together
  // with the source under it.
  template <int HEIGHT>
  DEVICE void stage(uint32_t left, uint32_t top, uint32_t width) {
    const bool has_pattern = threadIdx.x < width, has_halo = threadIdx.x < width - p.channels;
    Column<T, SPAN<HEIGHT> + DEPTH<T> - 1> own, halo;
    Column<T, HEIGHT * DEPTH<T>> pattern;
    own.load(p.source, x + left, y + top);
    if (has_halo) halo.load(p.source, x + left + TILE_WIDTH, y + top);
    if (has_pattern) pattern.load(p.pattern, left + threadIdx.x, top);
    __syncthreads();

    const auto put = [&](const auto& column, uint32_t at) {
      unrolled<SPAN<HEIGHT>>([&](int row) {
        W word = column.word(row);
        if constexpr (IS_BYTE<T> && HEIGHT == 1) {
          // The template may end within this word, so the rows beyond its end are masked out.
          word &= ~0u >> 8 * (4 - min(p.pattern.height - top, 4u));
        }
        shared.source[row][at] = word;
      });
    };
    put(own, threadIdx.x);
    if (has_halo) put(halo, threadIdx.x + TILE_WIDTH);
    if (has_pattern) {
      W centre = 0;
      if constexpr (PIVOTED) centre = shared.summaries[threadIdx.x % p.channels].centre;
      unrolled<HEIGHT>([&](int row) {
        shared.pattern[row / PER_VECTOR][threadIdx.x].words[row % PER_VECTOR] =
            pattern.word(row * DEPTH<T>) - centre;
      });
    }
    __syncthreads();
  }

  // Adds up HEIGHT row sums as a binary tree, whose subtrees overlapping windows share. Unlike a
  // sliding sum it never subtracts, so a window's sum depends only on its own samples.
  template <int HEIGHT>
  static DEVICE W sum_down(const W* rows) {
    if constexpr (HEIGHT == 1) {
      return rows[0];
    } else {
      constexpr int HALF = HEIGHT / 2;
      return sum_down<HALF>(rows) + sum_down<HEIGHT - HALF>(rows + HALF * DEPTH<T>);
    }
  }

  // Adds the staged piece to the thread's windows. Each word that is read from shared memory serves
  // up to HEIGHT windows.
  template <int HEIGHT>
  DEVICE void add_staged(uint32_t width) {
    W main[ROWS] = {}, squares[SPAN<HEIGHT>] = {}, values[SPAN<HEIGHT>] = {};
    // A column of a flat piece in a short tile is too little work to hide its loads.
#pragma unroll(HEIGHT == 1 && ROWS == SHORT_ROWS ? 4 : 1)
    for (uint32_t at = 0; at < width; at += p.channels) {
      constexpr int VECTORS = (HEIGHT + PER_VECTOR - 1) / PER_VECTOR;
      Vector pattern[VECTORS];
      unrolled<VECTORS>([&](int i) { pattern[i] = shared.pattern[i][at + channel]; });
      unrolled<SPAN<HEIGHT>>([&](int row) {
        W word = shared.source[row][at + threadIdx.x];
        if constexpr (PIVOTED) word -= pivot;
        if constexpr (Measure::CENTRED) values[row] = add_values(word, values[row]);
        squares[row] = add_products(word, word, squares[row]);
        unrolled<HEIGHT>([&](int i) {
          const int window = row - i * DEPTH<T>;
          if (window < 0 || window >= ROWS) return;
          const W tap = pattern[i / PER_VECTOR].words[i % PER_VECTOR];
          main[window] = Measure::add(word, tap, main[window]);
        });
      });
    }
    unrolled<ROWS>([&](int row) {
      windows[row].main += main[row];
      windows[row].squares += sum_down<HEIGHT>(squares + row);
      if constexpr (Measure::CENTRED) windows[row].values += sum_down<HEIGHT>(values + row);
    });
  }

  // Adds the template from row `top` on: first in pieces that are HEIGHT words tall, and then the
  // remaining rows in shorter pieces.
  template <int HEIGHT = TALLEST>
  DEVICE void add_template(uint32_t top = 0) {
    constexpr uint32_t FEWEST_ROWS = HEIGHT == 1 ? 1 : HEIGHT * DEPTH<T>;
    const uint32_t widest = PIECE_COLUMNS * p.channels;
#pragma unroll 1
    for (; top + FEWEST_ROWS <= p.pattern.height; top += HEIGHT * DEPTH<T>) {
#pragma unroll 1
      for (uint32_t left = 0; left < p.pattern.width; left += widest) {
        const uint32_t width = min(p.pattern.width - left, widest);
        stage<HEIGHT>(left, top, width);
        if constexpr (PIVOTED) {
          if (left == 0 && top == 0) choose_pivot(width);
        }
        if (scored) add_staged<HEIGHT>(width);
      }
    }
    if constexpr (HEIGHT > 1) add_template<(HEIGHT > 4 ? HEIGHT / 2 : HEIGHT - 1)>(top);
  }
};
