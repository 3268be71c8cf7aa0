// The outputs ("tables") of an integral image. NPP's API gives these functions no scratch, so the
// first kernel passes its results to the second in the output itself: the first row of each band
// holds the exact sums of the columns above the band.
#pragma once

#include "integral/params.h"
#include "types.cuh"

template <class T>
DEVICE T* element(const Image& image, unsigned row, unsigned column) {
  return reinterpret_cast<T*>(image.origin + row * int64_t(image.step)) + column;
}

template <class Output, bool SQUARED>
struct Summing {
  using Out = Output;
  // Integer outputs wrap around. Floating-point outputs are rounded from exact 64-bit sums.
  using Sum = If<IS_FLOAT<Out>, uint64_t, uint32_t>;
  // The type of a column's sum, which is stored temporarily in an output element of the same size.
  using Column = If<sizeof(Out) == 8, uint64_t, uint32_t>;

  static DEVICE unsigned term(unsigned pixel) { return SQUARED ? pixel * pixel : pixel; }

  static DEVICE Out finish(Sum sum, Out start) {
    return IS_FLOAT<Out> ? Out(sum) + start : Out(sum + Sum(start));
  }

  // Returns the address that holds the sum of the source's column `x` above row `y`, between the
  // two kernels.
  static DEVICE Column* column(const Table& table, unsigned y, unsigned x) {
    return element<Column>(table.image, y + 1, x + 1);
  }
};
