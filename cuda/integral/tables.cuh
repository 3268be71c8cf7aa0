// The outputs of an integral. NPP gives these functions no scratch, so between the two kernels the
// first row of each band of an output holds the exact sums of the columns above the band.
#pragma once

#include "integral/params.h"
#include "types.cuh"

template <class T>
DEVICE T* element(const Rows& image, unsigned row, unsigned column) {
  return reinterpret_cast<T*>(image.origin + row * image.step) + column;
}

template <class Output, bool SQUARED>
struct Summing {
  using Out = Output;
  // Integers wrap around. Floats are rounded from exact sums.
  using Sum = If<IS_FLOAT<Out>, uint64_t, uint32_t>;
  // A column's sum, in the place of an Out.
  using Column = If<sizeof(Out) == 8, uint64_t, uint32_t>;

  static DEVICE unsigned term(unsigned pixel) { return SQUARED ? pixel * pixel : pixel; }

  static DEVICE Out finish(Sum sum, Out start) {
    return IS_FLOAT<Out> ? Out(sum) + start : Out(sum + Sum(start));
  }

  // Where the sum of the source's column `x` above its row `y` waits.
  static DEVICE Column* column(const Table& table, unsigned y, unsigned x) {
    return element<Column>(table.image, y + 1, x + 1);
  }
};
