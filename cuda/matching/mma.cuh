// Correlates two planes of bytes in shared memory, as matrix products on the tensor cores.
//
// A word holds four vertically adjacent bytes. One product, of shape m16n8k32, takes one *step*: a
// *strip* of 8 columns by one row of words. The rows of its left matrix are that part of the
// template under 16 shifts, 0 to 3 columns by 0 to 3 rows. The columns of its right matrix are the
// source at 8 places that are 4 columns apart. The result is 32 by 4 scores.
//
// A warp holds 8 such results, one below the other. The right matrix that one of them needs in this
// step is the one that its upper neighbour needs in the next, so each step loads only one.
#pragma once

#include "matching/params.h"
#include "types.cuh"

// The side of a warp's square of scores, and the products that it takes in each step.
constexpr int WARP_SIDE = 32, WARP_PRODUCTS = WARP_SIDE / 4;

// A lane's part of one result. Sum i lies 4 * (i % 2) columns to the right of the first, and
// 2 * (i / 2) rows below it.
using Fragment = int[4];

// Where a lane's first sum lies in its warp's square.
DEVICE uint32_t fragment_column() { return threadIdx.x % 4 * 8 + threadIdx.x / 4 % 4; }
DEVICE uint32_t fragment_row() { return threadIdx.x / 16 % 2; }

// Adds one product. `upper` and `lower` are the lane's words of the left matrix for its two rows of
// sums. Turing has only a quarter of the shape. Volta has none: there a lane multiplies just one
// column of the strip, and `right` holds that column for each of its two columns of sums.
template <bool SIGNED>
DEVICE void add_product(Fragment& sums, uint2 upper, uint2 lower, uint2 right) {
#if __CUDA_ARCH__ >= 800
#define RNPP_MMA(types)                                                      \
  asm("mma.sync.aligned.m16n8k32.row.col.s32." types                         \
      ".s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])           \
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(right.x), "r"(right.y))
  if constexpr (SIGNED) {
    RNPP_MMA("s8.s8");
  } else {
    RNPP_MMA("u8.u8");
  }
#elif __CUDA_ARCH__ >= 750
#define RNPP_MMA(types)                                                                    \
  asm("mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%0, %1}, {%2}, {%3}, {%0, %1};" \
      : "+r"(sums[at]), "+r"(sums[at + 1])                                                 \
      : "r"(a), "r"(b))
  const auto add = [&](int at, uint32_t a, uint32_t b) {
    if constexpr (SIGNED) {
      RNPP_MMA("s8.s8");
    } else {
      RNPP_MMA("u8.u8");
    }
  };
  add(0, upper.x, right.x), add(2, lower.x, right.x);
  add(0, upper.y, right.y), add(2, lower.y, right.y);
#else
  using W = If<SIGNED, int, unsigned>;
  unrolled<4>([&](int i) {
    sums[i] = __dp4a(W(i / 2 ? lower.x : upper.x), W(i % 2 ? right.y : right.x), W(sums[i]));
  });
#endif
#undef RNPP_MMA
}

// Adds `steps` steps down from a lane's first words. Of each row it reads that word and the fourth
// after it. The template starts one row of words early, for the bytes that the shifts bring down.
template <bool SIGNED>
DEVICE void add_steps(Fragment (&sums)[WARP_PRODUCTS], const uint32_t* source,
                      const uint32_t* pattern, uint32_t steps) {
  // Without `volatile`, each load would be moved down into the step that uses it.
  const auto load = [](const volatile uint32_t* word) { return uint2{word[0], word[4]}; };
  uint2 right[WARP_PRODUCTS + PIECE_STEPS], left[PIECE_STEPS + 2];
  unrolled<WARP_PRODUCTS>([&](int row) { right[row] = load(source + row * SOURCE_PITCH); });
  unrolled<2>([&](int row) { left[row] = load(pattern + row * PATTERN_PITCH); });
#pragma unroll
  for (int step = 0; step < PIECE_STEPS; ++step) {
    if (step + 1 < PIECE_STEPS) {
      right[step + WARP_PRODUCTS] = load(source + (step + WARP_PRODUCTS) * SOURCE_PITCH);
      left[step + 2] = load(pattern + (step + 2) * PATTERN_PITCH);
    }
    const auto shifted = [&](uint32_t rows) {
      return uint2{__funnelshift_l(left[step].x, left[step + 1].x, 8 * rows),
                   __funnelshift_l(left[step].y, left[step + 1].y, 8 * rows)};
    };
    const uint2 upper = shifted(fragment_row()), lower = shifted(fragment_row() + 2);
    unrolled<WARP_PRODUCTS>(
        [&](int i) { add_product<SIGNED>(sums[i], upper, lower, right[step + i]); });
    if (step + 1 == steps) break;
  }
}

// Adds one strip to the warp's sums. `source` is the strip's first word under the warp's first
// window. `pattern` is 3 columns and one row of words before the strip's first word.
template <bool SIGNED>
DEVICE void add_strip(Fragment (&sums)[WARP_PRODUCTS], const uint32_t* source,
                      const uint32_t* pattern, uint32_t steps) {
  const uint32_t lane = threadIdx.x % WARP;
  pattern += 3 - lane / 4 % 4;
#if __CUDA_ARCH__ >= 750
  // Without the tests for its end, the compiler overlaps the steps of a full piece.
  if (steps == PIECE_STEPS) {
    add_steps<SIGNED>(sums, source + lane, pattern + lane % 4, PIECE_STEPS);
  } else {
    add_steps<SIGNED>(sums, source + lane, pattern + lane % 4, steps);
  }
#else
#pragma unroll 1
  for (uint32_t column = 0; column < STRIP_COLUMNS; ++column) {
    add_steps<SIGNED>(sums, source + lane % 4 * 8 + column, pattern + column, steps);
  }
#endif
}
