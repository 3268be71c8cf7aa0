// A "word" is the unit that the matching kernels multiply: one float or double, or four vertically
// adjacent bytes that are packed for dp4a.
#pragma once

#include "matching/params.h"
#include "types.cuh"

template <class T>
constexpr bool IS_BYTE = sizeof(T) == 1;

// The type of a score.
template <class T>
using Real = If<std::is_same_v<T, double>, double, float>;

template <class T>
using Word = If<IS_BYTE<T>, If<std::is_signed_v<T>, int, unsigned>, Real<T>>;

// The number of image rows in a word.
template <class T>
constexpr int DEPTH = IS_BYTE<T> ? 4 : 1;

// Returns a word that holds just one sample.
template <class T>
DEVICE Word<T> lone_word(Register<T> sample) {
  return If<std::is_same_v<T, Npp8s>, Npp8u, Register<T>>(sample);
}

DEVICE int add_products(int a, int b, int sum) { return __dp4a(a, b, sum); }
DEVICE unsigned add_products(unsigned a, unsigned b, unsigned sum) { return __dp4a(a, b, sum); }
DEVICE float add_products(float a, float b, float sum) { return fmaf(a, b, sum); }
DEVICE double add_products(double a, double b, double sum) { return fma(a, b, sum); }

template <class W>
DEVICE W add_values(W word, W sum) {
  if constexpr (IS_FLOAT<W>) {
    return word + sum;
  } else {
    return add_products(word, W(0x01010101), sum);
  }
}

// Converts an integer of up to 96 bits in pieces of 24, since most GPUs convert 64-bit types at the
// rate of doubles. Below 2^48 the result is correctly rounded. Whatever its type, the same number
// gives the same float.
template <class Integer>
DEVICE float to_float(Integer value) {
  if constexpr (sizeof(Integer) <= 4) {
    return value;
  } else {
    const Integer size = value < 0 ? -value : value;
    float sum = uint32_t(size) & 0xffffff, weight = 1;
    unrolled<sizeof(Integer) == 8 ? 2 : 3>([&](int i) {
      sum = fmaf(uint32_t(size >> 24 * (i + 1)) & 0xffffff, weight *= 0x1p24f, sum);
    });
    return value < 0 ? -sum : sum;
  }
}

// Returns the constants of the template's area in the precision R.
template <class R>
DEVICE const auto& area_in(const MatchParams& p) {
  if constexpr (std::is_same_v<R, double>) {
    return p.doubles;
  } else {
    return p.floats;
  }
}

template <class T>
DEVICE T& global(uintptr_t address) {
  return *static_cast<T*>(__cvta_global_to_generic(address));
}

// Coordinates are unsigned. Negative ones have wrapped around, so a single comparison checks both
// bounds.
template <class T>
DEVICE uintptr_t address_of(const Image& image, uint32_t x, uint32_t y) {
  // In C++, this product can compile to a full 64-bit multiplication.
  int64_t row;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(row) : "r"(y), "r"(image.step));
  return image.origin + row + x * sizeof(T);
}

// Returns a sample of the image, or 0 outside the image.
template <class T>
DEVICE T sample(const Image& image, uint32_t x, uint32_t y) {
  return x < image.width && y < image.height ? global<T>(address_of<T>(image, x, y)) : T(0);
}

// Vertically adjacent samples, held in registers between their load from an image and their store
// to shared memory. Samples outside the image stay 0.
template <class T, int ROWS>
struct Column {
  Register<T> samples[ROWS] = {};

  DEVICE void load(const Image& image, uint32_t x, uint32_t y) {
    static_assert(ROWS <= 32, "each row has a bit");
    const auto low_bits = [](uint32_t count) { return __funnelshift_lc(~0u, 0, count); };
    const bool reaches = x < image.width && int32_t(y) < int32_t(image.height);
    const uint32_t above = int32_t(y) < 0 ? -y : 0;
    const uint32_t inside = reaches ? low_bits(image.height - y) & ~low_bits(above) : 0;
    uintptr_t address = address_of<T>(image, x, y);
    unrolled<ROWS>([&](int row) {
      if (inside >> row & 1) samples[row] = global<T>(address);
      address += image.step;
    });
  }

  // Returns the word whose top sample is in `row`.
  DEVICE Word<T> word(int row) const {
    if constexpr (IS_BYTE<T>) {
      const auto pair = [&](int top) { return __byte_perm(samples[top], samples[top + 1], 0x40); };
      return __byte_perm(pair(row), pair(row + 2), 0x5410);
    } else {
      return samples[row];
    }
  }
};

// Sums over the warp. Every lane gets a bit-identical result.
template <class Total>
DEVICE Total sum_of_lanes(Total value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(WHOLE_WARP, value, distance);
  }
  return value;
}
