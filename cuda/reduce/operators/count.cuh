// Counts of values in a range, and of zero crossings.
#pragma once

#include "reduce/operator.cuh"

// Counts the values that lie between two bounds. The bounds are included unless STRICT is set.
template <class T, bool STRICT>
struct Count : Unary<T>, Summing {
  using Partial = Add<int64_t>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto lower = reinterpret<Register<T>>(sample.scalars.lower),
               upper = reinterpret<Register<T>>(sample.scalars.upper);
    return {STRICT ? lower < sample.a && sample.a < upper : lower <= sample.a && sample.a <= upper};
  }

  static constexpr bool PACKED = std::is_same_v<T, Npp8u> && !STRICT;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    // Each byte is widened to 16 bits. Bit 8 of (byte + raise) is then set if the byte is not below
    // the range, and bit 8 of (ceiling - byte) if it is not above.
    const uint32_t raise = in_each<uint16_t>(256 - lanes.scalars.lower),
                   ceiling = in_each<uint16_t>(256 + lanes.scalars.upper);
    uint32_t counts = 0;
    unrolled<2 * L::WORDS>([&](int i) {
      const uint32_t halves = permute(lanes.a.at[i / 2], 0, i % 2 == 0 ? 0x4140 : 0x4342);
      counts += (halves + raise) & (ceiling - halves) & 0x01000100;
    });
    return {dot<uint8_t>(counts, 0x01010101, 0)};
  }
};

template <class T>
using CountInRange = Count<T, false>;
template <class T>
using CountBetween = Count<T, true>;

// Counts the zero crossings between each element and the next, in units of half a crossing. A NaN
// is treated as the value 0.
template <class T>
struct ZeroCrossing : Adjacent<T> {
  using Partial = Add<int64_t>;

  // Returns the half crossings for each 16-bit field, given two packed signs of -1, 0 or 1. In the
  // XOR of two signs, bit 1 is set if exactly one is negative, and bit 0 if exactly one is 0.
  static DEVICE uint32_t halves(uint32_t sign, uint32_t next_sign, const Scalars& scalars) {
    constexpr unsigned ZCXOR = 1, ZCC = 2;
    const uint32_t zero_hides = scalars.lower == ZCXOR ? 0 : 0x00020002;
    const uint32_t zero_counts = scalars.lower == ZCC ? 0x00010001 : 0;
    const uint32_t change = sign ^ next_sign;
    return change & (zero_counts | (0x00020002 & ~(change << 1 & zero_hides)));
  }

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto sign = [](Register<T> value) { return value > 0 ? 1 : value < 0 ? 0xffff : 0; };
    return {halves(sign(sample.a), sign(sample.b), sample.scalars)};
  }

  static constexpr bool PACKED = sizeof(T) == 2;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    const auto signs = [](uint32_t word) { return __vmins2(__vmaxs2(word, ~0u), 0x00010001); };
    uint32_t counts = 0;
    unrolled<L::WORDS>([&](int i) {
      // Every element's successor but the last is in this chunk, so its sign can be reused.
      const uint32_t own = signs(lanes.a.at[i]);
      const uint32_t next = i + 1 < L::WORDS
                                ? permute(own, signs(lanes.a.at[(i + 1) % L::WORDS]), 0x5432)
                                : signs(lanes.b.at[i]);
      counts += halves(own, next, lanes.scalars);
    });
    return {dot<uint8_t>(counts, 0x01010101, 0)};
  }

  template <Statistic S>
  static DEVICE double evaluate(const Partial& total, const Results&) {
    return total.value / 2.;
  }
};
