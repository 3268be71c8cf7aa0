// Scaling, rounding and saturation.
#pragma once

#include "map/params.h"
#include "types.cuh"

DEVICE float scaled(float value, const Settings& settings) {
  return value * settings.factors[0] * settings.factors[1];
}

DEVICE double scaled(double value, const Settings& settings) {
  return value * settings.wide_factors[0] * settings.wide_factors[1];
}

template <class D, class Wide>
DEVICE D saturated(Wide value) {
  constexpr Wide LEAST = Ends<D>::LEAST_FINITE, GREATEST = Ends<D>::GREATEST_FINITE;
  if constexpr (std::is_signed_v<D> && !IS_PACKED<D> && sizeof(Wide) > sizeof(D)) {
    // The value fits if its high half only repeats the sign of its low half.
    constexpr int BITS = 8 * sizeof(D);
    const D low = value, high = value >> BITS;
    return high == low >> (BITS - 1) ? low : high >> (BITS - 1) ^ D(GREATEST);
  } else {
    return value < LEAST ? LEAST : value > GREATEST ? GREATEST : value;
  }
}

#define RNPP_CONVERT(type, suffix)                                     \
  if constexpr (std::is_same_v<D, type> && EVEN) {                     \
    asm("cvt.rni." suffix ".f32 %0, %1;" : "=r"(result) : "f"(value)); \
  } else if constexpr (std::is_same_v<D, type>) {                      \
    asm("cvt.rzi." suffix ".f32 %0, %1;" : "=r"(result) : "f"(value)); \
  }

// Rounds to the nearest integer with ties to even (if EVEN) or towards zero, and saturates. NaN
// gives 0.
template <class D, bool EVEN>
DEVICE int to_integer(float value) {
  int result;
  RNPP_CONVERT(uint8_t, "u8")
  RNPP_CONVERT(int8_t, "s8")
  RNPP_CONVERT(uint16_t, "u16")
  RNPP_CONVERT(int16_t, "s16")
  RNPP_CONVERT(int32_t, "s32")
  return result;
}

template <class D, bool EVEN>
DEVICE D to_integer(double value) {
  if constexpr (sizeof(D) == 8) {
    return isnan(value) ? 0 : EVEN ? __double2ll_rn(value) : __double2ll_rz(value);
  } else {
    return isnan(value) ? 0 : saturated<D>(EVEN ? __double2int_rn(value) : __double2int_rz(value));
  }
}

template <class D, class F>
DEVICE Register<D> nearest(F value) {
  return to_integer<D, true>(value);
}

// Rounds towards zero, or to the nearest integer with ties away from zero. It adds slightly less
// than 0.5, because adding 0.5 would also round the largest value below 0.5 up to 1.
template <class D, class F>
DEVICE Register<D> not_to_even(F value, Rounding rounding) {
  constexpr F NEARLY_HALF = sizeof(F) == 4 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2;
  return to_integer<D, false>(value +
                              copysign(rounding == Rounding::Away ? NEARLY_HALF : 0, value));
}

// Returns value * 2^-scale for a scale above 0, rounded with ties to even.
template <class Wide>
DEVICE Wide scaled_down(Wide value, int scale) {
  using Bits = If<sizeof(Wide) == 4, uint32_t, If<sizeof(Wide) == 8, uint64_t, unsigned __int128>>;
  constexpr int BITS = 8 * sizeof(Wide);
  const Wide whole = value >> min(scale, BITS - 1);
  // The bits that were shifted out, at the top of a word, and below them the parity of `whole`.
  const auto rounded = [&](auto low) {
    using Word = decltype(low);
    constexpr int WIDTH = 8 * sizeof(Word);
    return whole + ((low << (WIDTH - scale) | (Word(whole) & 1)) > Word(1) << (WIDTH - 1));
  };
  return scale < 32 ? rounded(uint32_t(value)) : scale < BITS ? rounded(Bits(value)) : 0;
}

// Scales and saturates an exact integer result. Wide has at least twice as many bits as D.
template <class D, class Wide>
DEVICE D scaled_exactly(Wide value, int scale) {
  if (scale > 0) return saturated<D>(scaled_down(value, scale));
  return saturated<D>(saturated<D>(value) * (Wide(1) << min(-scale, int(8 * sizeof(D)))));
}

// The type in which sums and products are computed for a destination of type D. NPP uses floats for
// 8-bit and 16-bit destinations.
template <class D>
using Working = If<IS_FLOAT<D>, D, If<IS_PACKED<D>, float, If<sizeof(D) == 4, int64_t, int128_t>>>;

// What an operator returns for a value of its Working type. An integer is scaled and saturated
// here, and a float is left for `finish`.
template <class D, class W>
DEVICE auto outcome(W value, const Settings& settings) {
  if constexpr (IS_FLOAT<W>) {
    return value;
  } else {
    return scaled_exactly<D>(value, settings.scale);
  }
}
