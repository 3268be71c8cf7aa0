// The tensor cores multiply bytes exactly, so the tensor kernel works on integers, which it splits
// into bytes, their *digits*. An integer sample is used as it is. A float is rounded to fixed point
// with 24 bits, at a scale that is chosen for each tile.
#pragma once

#include "matching/words.cuh"

constexpr int TENSOR_WARPS = TENSOR_THREADS / WARP;

template <class T>
constexpr int DIGITS = IS_FLOAT<T> ? 3 : sizeof(T);

// For floats, the product of the two lowest digits is left out, and sums of products and of squares
// are counted in units of 256. They then fit in 64 bits.
template <class T>
constexpr int DROPPED_DIGITS = IS_FLOAT<T> ? 1 : 0;

// The rows that a thread loads at once. They are also a warp's band of the tile.
constexpr int BAND_ROWS = TENSOR_SIDE / TENSOR_WARPS;

// One channel of an image as integers, with its origin moved to the sample (left, top).
template <class T>
struct Plane {
  const Image& image;
  uint32_t channels, left, top;
  // A float becomes the integer nearest to (sample - middle) * scale.
  float middle = 0, scale = 1;
  // The digits below this one are 0 in every sample.
  int lowest_digit = 0;

  template <int ROWS>
  DEVICE Column<T, ROWS> column(uint32_t x, uint32_t y) const {
    Column<T, ROWS> column;
    column.load(image, left + x * channels, top + y);
    return column;
  }

  DEVICE int fixed(Register<T> sample) const {
    if constexpr (IS_FLOAT<T>) {
      return __float2int_rn((sample - middle) * scale);
    } else {
      return sample;
    }
  }

  // Calls use(sample, is_inside) for this thread's share of a rectangle of the given size, and for
  // some samples outside it.
  template <class Use>
  DEVICE void each(uint32_t columns, uint32_t rows, Use use) const {
    constexpr int AT_ONCE = 2;
#pragma unroll 1
    for (uint32_t y = threadIdx.x / WARP * BAND_ROWS; y < rows; y += TENSOR_SIDE) {
#pragma unroll 1
      for (uint32_t x = threadIdx.x % WARP; x < columns; x += AT_ONCE * WARP) {
        Column<T, BAND_ROWS> loaded[AT_ONCE];
        unrolled<AT_ONCE>([&](int i) { loaded[i] = column<BAND_ROWS>(x + i * WARP, y); });
        unrolled<AT_ONCE>([&](int i) {
          const uint32_t inside = x + i * WARP < columns ? rows - y : 0;
          unrolled<BAND_ROWS>([&](uint32_t row) { use(loaded[i].samples[row], row < inside); });
        });
      }
    }
  }
};

// Returns a word whose bytes are the integer's digits. Those of a float are all signed.
template <class T>
DEVICE uint32_t digits_of(int value) {
  return IS_FLOAT<T> ? (uint32_t(value) + 0x8080) ^ 0x8080 : value;
}

// Returns one digit of each of four integers.
DEVICE uint32_t gather_digit(const uint32_t (&digits)[4], int digit) {
  const auto pair = [&](int i) {
    return __byte_perm(digits[i], digits[i + 1], 0x40 + 0x11 * digit);
  };
  return __byte_perm(pair(0), pair(2), 0x5410);
}
