// Looks through a rectangle for a place that passes a test.
#pragma once

#include "types.cuh"

// A thread's places in a rectangle: every `across`th column and every `down`th row, from its own.
struct Share {
  uint32_t column, across, row, down;

  static DEVICE Share whole() { return {0, 1, 0, 1}; }

  // A narrow rectangle leaves room for the lanes to lie in four rows.
  static DEVICE Share of_lane(uint32_t columns) {
    const uint32_t lane = threadIdx.x % WARP, across = columns > WARP / 4 ? WARP : WARP / 4;
    return {lane & (across - 1), across, lane / across, WARP / across};
  }

  static DEVICE Share of_thread() {
    return {threadIdx.x % WARP, WARP, threadIdx.x / WARP, blockDim.x / WARP};
  }

  // Whether test(x, y) holds at any of them. It tests several at a time, so their loads overlap.
  template <class Test>
  DEVICE bool any(uint32_t columns, uint32_t rows, Test test) const {
    constexpr uint32_t AT_ONCE = 8;
    bool found = false;
#pragma unroll 1
    for (uint32_t x = column; x < columns && !found; x += across) {
#pragma unroll 1
      for (uint32_t y = row; y < rows && !found; y += AT_ONCE * down) {
        unrolled<AT_ONCE>([&](uint32_t i) { found |= test(x, min(y + i * down, rows - 1)); });
      }
    }
    return found;
  }
};
