// The sums of products of a square tile of windows, in 64-bit integers. The template passes through
// shared memory in pieces, each with the source under it, and each digit has a plane of its own.
#pragma once

#include "matching/digits.cuh"
#include "matching/mma.cuh"

// The tile's sums, in halves because only 32-bit atomics are native in shared memory.
struct Totals {
  uint32_t low[TENSOR_SIDE * TENSOR_SIDE], high[TENSOR_SIDE * TENSOR_SIDE];

  // Odd rows are swizzled, which spreads a warp's fragments over all banks.
  static DEVICE uint32_t index(uint32_t x, uint32_t y) { return y * TENSOR_SIDE + (x ^ y % 2 * 4); }

  DEVICE void clear() {
    for (uint32_t i = threadIdx.x; i < TENSOR_SIDE * TENSOR_SIDE; i += TENSOR_THREADS) {
      low[i] = high[i] = 0;
    }
  }

  // Adds a warp's square at (x, y), multiplied by 2^shift.
  DEVICE void add(uint32_t x, uint32_t y, const Fragment (&sums)[WARP_PRODUCTS], uint32_t shift) {
    x += fragment_column(), y += fragment_row();
    const uint32_t firsts[] = {index(x, y), index(x + 4, y)};
    const auto at = [&](int i) { return firsts[i % 2] + i / 2 * 2 * TENSOR_SIDE; };
    const auto term = [&](int i) { return uint64_t(int64_t(sums[i / 4][i % 4])) << shift; };
    constexpr int BATCH = 8;
    unrolled<4 * WARP_PRODUCTS / BATCH>([&](int batch) {
      uint32_t before[BATCH];
      const int first = batch * BATCH;
      unrolled<BATCH>([&](int i) { before[i] = atomicAdd(low + at(first + i), term(first + i)); });
      unrolled<BATCH>(
          [&](int i) { atomicAdd(high + at(first + i), (term(first + i) + before[i]) >> 32); });
    });
  }

  DEVICE int64_t at(uint32_t x, uint32_t y) const {
    return uint64_t(high[index(x, y)]) << 32 | low[index(x, y)];
  }
};

template <class T>
struct Piece {
  uint32_t source[DIGITS<T>][SOURCE_WORD_ROWS][SOURCE_PITCH];
  uint32_t pattern[DIGITS<T>][PIECE_STEPS + 1][PATTERN_PITCH];
};

// Copies `columns` by `rows` words from (x, y) of a plane into shared memory. A thread takes BATCH
// words of one column at a time. With IS_PATTERN, the digits outside the image are 0. Otherwise
// they are those of a sample of 0.
template <bool IS_PATTERN, int BATCH, class T, int ROWS, int PITCH>
DEVICE void stage_digits(uint32_t (&words)[DIGITS<T>][ROWS][PITCH], const Plane<T>& plane,
                         uint32_t x, uint32_t y, uint32_t columns, uint32_t rows) {
  static_assert(ROWS % BATCH == 0);
  constexpr uint32_t GROUPS = TENSOR_THREADS / PITCH;
  const uint32_t column = threadIdx.x % PITCH, group = threadIdx.x / PITCH;
  if (column >= columns || group >= GROUPS) return;
  const bool is_inside = plane.left + (x + column) * plane.channels < plane.image.width;
  const uint32_t height = is_inside ? plane.image.height : 0;
#pragma unroll 1
  for (uint32_t first = group * BATCH; first < rows; first += GROUPS * BATCH) {
    const auto loaded = plane.template column<4 * BATCH>(x + column, y + 4 * first);
    unrolled<BATCH>([&](int row) {
      uint32_t digits[4];
      unrolled<4>([&](int down) {
        digits[down] = digits_of<T>(plane.fixed(loaded.samples[4 * row + down]));
        if (IS_PATTERN && IS_FLOAT<T> && y + 4 * (first + row) + down >= height) digits[down] = 0;
      });
      unrolled<DIGITS<T>>(
          [&](int digit) { words[digit][first + row][column] = gather_digit(digits, digit); });
    });
  }
}

// The products of digits that are summed: those of the source's and the template's digits from
// these on, and with at least this weight, which is the sum of the two digits' places.
struct Lowest {
  int source, pattern, weight;
};

// Adds a staged piece to the totals. One, two or four warps cover a tile of `size` windows, and the
// block's groups of that many warps take turns at the strips. Products of digits with the same
// weight share their 32-bit sums.
template <class T>
DEVICE void add_piece(Totals& totals, const Piece<T>& piece, Lowest lowest, uint2 size,
                      uint32_t strips, uint32_t steps) {
  constexpr int LAST = DIGITS<T> - 1;
  static_assert(TENSOR_SIDE == 2 * WARP_SIDE);
  const uint32_t warp = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
  const uint32_t is_wide = size.x > WARP_SIDE, is_tall = size.y > WARP_SIDE;
  const uint32_t x = (warp & is_wide) * WARP_SIDE, y = (warp >> is_wide & is_tall) * WARP_SIDE;
  const uint32_t groups = TENSOR_WARPS >> is_wide >> is_tall;
  uint32_t strip = warp >> is_wide >> is_tall;
#pragma unroll 1
  for (int weight = lowest.weight; weight <= 2 * LAST; ++weight) {
    Fragment sums[WARP_PRODUCTS] = {};
    bool has_sums = false;
#pragma unroll 1
    for (int digit = max(weight - LAST, lowest.source); digit <= min(weight - lowest.pattern, LAST);
         ++digit) {
#pragma unroll 1
      for (; strip < strips; strip += groups) {
        has_sums = true;
        add_strip<std::is_signed_v<T>>(sums, &piece.source[digit][y / 4][x + strip * STRIP_COLUMNS],
                                       &piece.pattern[weight - digit][0][strip * STRIP_COLUMNS],
                                       steps);
      }
      strip -= strips;
    }
    if (has_sums) totals.add(x, y, sums, 8 * (weight - DROPPED_DIGITS<T>));
  }
}

// A range of the template's columns or rows.
struct Span {
  uint32_t first, end;

  // Leaves out those that meet only the zeros around the source, in all of the tile's windows. The
  // first window starts at `start`, and the source has `size` pixels.
  DEVICE void clip(int32_t start, uint32_t size) {
    first = max(-start - int32_t(TENSOR_SIDE), 0), end = min(end, size - start);
  }
};

// Sums the products of the tile of `size` windows whose first starts at the source's origin. It
// ends with a barrier, after which the piece's memory is free.
template <class T>
DEVICE void sum_products(const MatchParams& p, Totals& totals, Piece<T>& piece,
                         const Plane<T>& source, const Plane<T>& pattern, Lowest lowest,
                         uint2 size) {
  totals.clear();
  // The shifts make the template 3 pixels wider and taller.
  Span across{0, p.columns + 3}, down{0, p.pattern.height + 3};
  if (source.middle == 0) {
    across.clip(int32_t(source.left - pattern.left) / int32_t(p.channels),
                p.source.width / p.channels);
    down.clip(source.top, p.source.height);
  }
  for (uint32_t y = down.first; y < down.end; y += 4 * PIECE_STEPS) {
    const uint32_t steps = min((down.end - y + 3) / 4, PIECE_STEPS);
    for (uint32_t x = across.first, strips; x < across.end; x += strips * STRIP_COLUMNS) {
      // The source under the second half of a last strip may be left out: the template is 0 there.
      constexpr uint32_t MOST_COLUMNS = SOURCE_PITCH - (TENSOR_SIDE - 4);
      const uint32_t most = p.columns + 3 - x <= MOST_COLUMNS ? PIECE_STRIPS : PIECE_STRIPS - 1;
      strips = min((across.end - x - 1) / STRIP_COLUMNS + 1, most);
      const uint32_t columns = strips * STRIP_COLUMNS;
      stage_digits<false, 8>(piece.source, source, x, y, columns + (size.x - 1) / 4 * 4,
                             steps + (size.y - 1) / 4);
      stage_digits<true, 6>(piece.pattern, pattern, x - 3, y - 4, columns + 3, steps + 1);
      __syncthreads();
      add_piece(totals, piece, lowest, size, strips, steps);
      __syncthreads();
    }
  }
}
