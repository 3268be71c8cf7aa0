// The grid-stride loops over the chunks of the rows' bodies and over their edge pixels.
// src/gpu/reduce/plan computes their blocks, strides and bounds.
//
// Each iteration (a "round") issues up to IN_FLIGHT loads before it uses the first, so that their
// latencies overlap. Inputs of up to a few megabytes take a single round, and every instruction
// before its loads adds to the call's time. So a round's items are evenly spaced, and only the
// first address takes any work.
#pragma once

#include "reduce/params.h"
#include "types.cuh"

// Returns this thread's index among those of `blocks`. It is meaningful only if `is_among(blocks)`.
DEVICE unsigned thread_among(const Blocks& blocks) {
  return (blockIdx.x - blocks.first) * blockDim.x + threadIdx.x;
}

DEVICE bool is_among(const Blocks& blocks) { return blockIdx.x - blocks.first < blocks.count; }

struct Spot {
  unsigned row, column;
};

// Finds item `index` of rows that have `columns` items. A signal never needs the division.
DEVICE Spot divide(unsigned index, unsigned columns) {
  if (index < columns) return {0, index};
  return {index / columns, index % columns};
}

// Loads and then uses the items at those multiples of `spacing` from `start` that are below
// `reach`.
template <int IN_FLIGHT, class Start, class Load, class Use>
DEVICE void run_round(const Start& start, int spacing, int reach, Load load, Use use) {
  decltype(load(start, 0)) items[IN_FLIGHT];
  unrolled<IN_FLIGHT>([&](int i) {
    if (i * spacing < reach) items[i] = load(start, i * spacing);
  });
  unrolled<IN_FLIGHT>([&](int i) {
    if (i * spacing < reach) use(items[i]);
  });
}

// Calls use(load(start, distance)) for each of this thread's chunks, in row-major order. The chunks
// of a round are in one row. `start` is locate(row, column) of the first, and `distance` counts the
// chunks from there.
template <int IN_FLIGHT, class Locate, class Load, class Use>
DEVICE void visit(const BodyWalk& walk, Locate locate, Load load, Use use) {
  if (!is_among(walk.blocks)) return;
  auto [row, slot] = divide(thread_among(walk.blocks), walk.slots);
#pragma unroll 1
  while (row <= walk.last_row) {
    const unsigned column = IN_FLIGHT == 1 ? slot : slot + slot / WARP * walk.warp_gap;
    const int to_end = (row == walk.last_row ? walk.last_row_chunks : walk.row_chunks) - column;
    const int reach = IN_FLIGHT == 1 ? to_end : min(to_end, int(walk.reach));
    run_round<IN_FLIGHT>(locate(row, column), walk.spacing, reach, load, use);
    row += walk.row_stride, slot += walk.slot_stride;
    if (slot >= walk.slots) slot -= walk.slots, ++row;
  }
}

// The same for the edge pixels, in any order. Those of a round are in one column, and `distance`
// counts rows. The outer loop repeats only if `spacing` rows have more edges than there are
// threads.
template <int IN_FLIGHT, class Locate, class Load, class Use>
DEVICE void visit(const EdgeWalk& walk, Locate locate, Load load, Use use) {
  if (!is_among(walk.blocks)) return;
#pragma unroll 1
  for (unsigned slot = thread_among(walk.blocks); slot < walk.spacing * walk.columns;
       slot += walk.blocks.count * blockDim.x) {
    const Spot top = divide(slot, walk.columns);
#pragma unroll 1
    for (unsigned row = top.row; row < walk.rows; row += IN_FLIGHT * walk.spacing) {
      run_round<IN_FLIGHT>(locate(row, top.column), walk.spacing, walk.rows - row, load, use);
    }
  }
}
