// Divides a rectangle among threads, which visit it or search it.
#pragma once

#include "types.cuh"

// A thread's share of a rectangle: every `across`th column and every `down`th row, starting at
// (column, row).
struct Share {
  uint32_t column, across, row, down;

  static DEVICE Share whole() { return {0, 1, 0, 1}; }

  // Divides a rectangle among a warp. For a narrow rectangle, the lanes form four rows of eight.
  static DEVICE Share of_lane(uint32_t columns) {
    const uint32_t lane = threadIdx.x % WARP, across = columns > WARP / 4 ? WARP : WARP / 4;
    return {lane & (across - 1), across, lane / across, WARP / across};
  }

  static DEVICE Share of_thread() {
    return {threadIdx.x % WARP, WARP, threadIdx.x / WARP, blockDim.x / WARP};
  }

  template <class Visit>
  DEVICE void each(uint32_t columns, uint32_t rows, Visit visit) const {
#pragma unroll 1
    for (uint32_t x = column; x < columns; x += across) {
#pragma unroll 8
      for (uint32_t y = row; y < rows; y += down) visit(x, y);
    }
  }

  // Returns whether test(x, y) holds anywhere in this share. It tests several positions at a time,
  // so that their loads overlap.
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
