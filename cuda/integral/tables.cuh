// The outputs ("tables") of an integral image. NPP's API gives these functions no scratch, so the
// first kernel parks its exact sums in the output itself. The block of the second kernel that reads
// such a sum is also the one that overwrites it.
#pragma once

#include "integral/params.h"
#include "scan.cuh"
#include "types.cuh"

template <class T>
DEVICE T* element(const Image& image, unsigned row, unsigned column) {
  return reinterpret_cast<T*>(image.origin + row * int64_t(image.step)) + column;
}

// One column of an image, from a given row down.
template <class T>
class Column {
  uintptr_t first;
  int step;

 public:
  DEVICE Column(const Image& image, unsigned y, unsigned x)
      : first(uintptr_t(element<T>(image, y, x))), step(image.step) {
    // The empty asm keeps both in registers. Otherwise the compiler works out each row's address
    // from the kernel's parameters, in seven instructions instead of one.
    asm("" : "+l"(first), "+r"(step));
  }

  DEVICE T* operator[](int row) const { return reinterpret_cast<T*>(first + int64_t(step) * row); }
};

// Loads the first `rows` pixels of column `x` from row `y` down.
DEVICE void load_band(unsigned (&pixels)[BAND_ROWS], const Image& source, unsigned y, unsigned x,
                      int rows) {
  const Column<const uint8_t> column(source, y, x);
  unrolled<BAND_ROWS>([&](int row) {
    const uint8_t* pixel = column[row];
    if (row < rows) asm("ld.global.nc.u8 %0, [%1];" : "=r"(pixels[row]) : "l"(pixel));
  });
}

// Because the arguments are computed either way, the compiler predicates the store and emits no
// branch.
template <class T>
DEVICE void store_if(bool condition, T* to, T value) {
  if (condition) __stwb(to, value);
}

// Integer outputs wrap around. Floating-point outputs are rounded from exact sums.
template <class Output, class Total, bool SQUARED>
struct Summing {
  static constexpr bool IS_SQUARED = SQUARED;
  using Out = Output;
  using Sum = Total;
  // The type of a column's or a row's sum, which is parked in an output element of the same size.
  using Parked = If<sizeof(Out) == 8, uint64_t, uint32_t>;

  static DEVICE unsigned term(unsigned pixel) { return SQUARED ? pixel * pixel : pixel; }

  // Replaces a lane's pixel of each row with the sum of that row's terms up to this lane.
  static DEVICE void scan_rows(unsigned (&pixels)[BAND_ROWS]) {
    if constexpr (SQUARED) {
      unrolled<BAND_ROWS>([&](int row) { pixels[row] = scan_warp(term(pixels[row])); });
    } else {
      // A warp's sum of bytes fits in 16 bits, so two rows share each shuffle.
      unrolled<BAND_ROWS / 2>([&](int i) {
        const unsigned both = scan_warp(pixels[2 * i] | pixels[2 * i + 1] << 16);
        pixels[2 * i] = both & 0xffff, pixels[2 * i + 1] = both >> 16;
      });
    }
  }

  static DEVICE Out finish(Sum sum, Out start) {
    if constexpr (std::is_same_v<Out, float> && sizeof(Sum) == 8) {
      // Most GPUs convert 64-bit integers as slowly as doubles. The sum is below 2^48, so both of
      // its halves convert exactly, and it is rounded once.
      return fmaf(unsigned(sum >> 24), 0x1p24f, unsigned(sum) & 0xffffff) + start;
    } else {
      return IS_FLOAT<Out> ? Out(sum) + start : Out(sum + Sum(start));
    }
  }
};

// Returns where the sum of the source's column `x` above row `y` is parked.
template <class Parked>
DEVICE Parked* parked_above(const Table& table, unsigned y, unsigned x) {
  return element<Parked>(table.image, y + 1, x + 1);
}

// Returns where the sum of the source's row `y` to the left of column `x` is parked.
template <class Parked>
DEVICE Parked* parked_left(const Table& table, unsigned y, unsigned x) {
  return element<Parked>(table.image, y + 1, x);
}
