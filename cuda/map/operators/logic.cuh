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

// A count that is negative, or at least the element's width, shifts all of its bits out. Packed
// elements are shifted together, and a mask removes the bits that cross between them.
template <class T>
struct ShiftLeft : Maps<Takes::Words, T, T> {
  static DEVICE uint32_t apply(const Settings& settings, uint32_t a) {
    const auto shifted = [&](uint32_t x) { return __funnelshift_lc(0, x, settings.parameter[0]); };
    return IS_PACKED<T> ? shifted(a) & in_each<T>(T(shifted(~0u))) : shifted(a);
  }
};

template <class T>
struct ShiftRight : Maps<std::is_signed_v<T> ? Takes::Elements : Takes::Words, T, T> {
  static DEVICE auto apply(const Settings& settings, If<std::is_signed_v<T>, int, uint32_t> a) {
    const auto shifted = [&](uint32_t x) { return __funnelshift_rc(x, 0, settings.parameter[0]); };
    if constexpr (std::is_signed_v<T>) {
      return a >> min(settings.parameter[0], 31u);
    } else {
      return IS_PACKED<T> ? shifted(a) & in_each<T>(shifted(T(~0u))) : shifted(a);
    }
  }
};
