// A grid-stride loop over a two-dimensional array of work items (chunks or edge pixels). A `Walk`
// holds the loop's blocks, strides and bounds, which src/gpu/reduce/plan computes.
#pragma once

#include "reduce/params.h"
#include "types.cuh"

// A thread's current row and column in a walk.
struct Cursor {
  const Walk& walk;
  unsigned row = INT32_MAX, column = 0;

  DEVICE explicit Cursor(const Walk& walk) : walk(walk) {
    const unsigned block = blockIdx.x - walk.first_block;
    if (block >= walk.blocks) return;
    const unsigned thread = block * THREADS + threadIdx.x;
    const unsigned item = thread / WARP * walk.warp_spacing + thread % WARP;
    row = item / walk.columns, column = item % walk.columns;
  }

  DEVICE bool inside() const {
    return (uint64_t(row) << 32 | column) < (uint64_t(walk.end.row) << 32 | walk.end.column);
  }

  DEVICE void advance(bool ends_round) {
    const Place by = ends_round ? walk.between_rounds : walk.within_round;
    row += by.row, column += by.column;
    if (column >= walk.columns) column -= walk.columns, ++row;
  }
};

// Calls use(load(cursor)) for each of this thread's items, in row-major order. Each iteration (a
// "round") issues IN_FLIGHT loads before it uses the first, so that their latencies overlap.
template <int IN_FLIGHT, class Load, class Use>
DEVICE void visit(const Walk& walk, Load load, Use use) {
#pragma unroll 1
  for (Cursor cursor(walk); cursor.inside();) {
    decltype(load(cursor)) items[IN_FLIGHT];
    bool inside[IN_FLIGHT];
    unrolled<IN_FLIGHT>([&](int i) {
      inside[i] = cursor.inside();
      if (inside[i]) items[i] = load(cursor);
      cursor.advance(i == IN_FLIGHT - 1);
    });
    unrolled<IN_FLIGHT>([&](int i) {
      if (inside[i]) use(items[i]);
    });
  }
}
