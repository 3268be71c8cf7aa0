// Bitwise operations and shifts.
#pragma once

#include "map/operator.cuh"

template <class T>
struct And : Maps<Takes::Words, T, T, T> {
  static DEVICE uint32_t apply(const Settings&, uint32_t a, uint32_t b) { return a & b; }
};

template <class T>
struct Or : Maps<Takes::Words, T, T, T> {
  static DEVICE uint32_t apply(const Settings&, uint32_t a, uint32_t b) { return a | b; }
};

template <class T>
struct Xor : Maps<Takes::Words, T, T, T> {
  static DEVICE uint32_t apply(const Settings&, uint32_t a, uint32_t b) { return a ^ b; }
};

// A count that is negative, or at least the element's width, shifts all of its bits out.
DEVICE unsigned shift_count(const Settings& settings) { return min(settings.parameter[0], 32u); }

template <class T>
struct ShiftLeft : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings& settings, T a) {
    return __funnelshift_lc(0, a, shift_count(settings));
  }
};

template <class T>
struct ShiftRight : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings& settings, int64_t a) {
    return __funnelshift_rc(a, a >> 32, shift_count(settings));
  }
};
