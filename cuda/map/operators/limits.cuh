// Thresholds, and the elementwise minimum and maximum.
#pragma once

#include "map/floats.cuh"
#include "map/operator.cuh"

template <class T>
DEVICE bool is_beyond(T value, T level, const Settings& settings) {
  return (settings.above & (value > level)) | (!settings.above & (value < level));
}

template <class T>
struct Threshold : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings& settings, T a) {
    const bool beyond = is_beyond(a, first_of<T>(settings.parameter), settings);
    return beyond ? first_of<T>(settings.constant) : a;
  }
};

// Selects part by part, which needs no branch.
template <class T>
DEVICE T chosen(bool condition, T a, T b) {
  return {condition ? a.re : b.re, condition ? a.im : b.im};
}

// A complex threshold compares the modulus with the level, and leaves zero unchanged.
template <class T>
struct ThresholdComplex : Maps<Takes::Elements, T, T> {
  static constexpr Branches BRANCHES = Branches::OnReplacement;

  static DEVICE T apply(const Settings& settings, T a) {
    const Part<T> level = first_of<Part<T>>(settings.parameter);
    const Balanced<Part<T>> z(a.re, a.im);
    const Part<T> size = z.modulus();
    const bool is_limited = (size != 0) & is_beyond(size * z.inverse, level, settings);
    if (settings.replaces) return chosen(is_limited, first_of<T>(settings.constant), a);
    if (!is_limited) return a;
    return {balanced_quotient(z.x, size) * level, balanced_quotient(z.y, size) * level};
  }
};

// NPP rounds both parts in the same direction, up or down. It is the direction that moves the real
// part towards zero for an upper threshold, and away from zero for a lower one.
template <>
struct ThresholdComplex<Npp16sc> : Maps<Takes::Elements, Npp16sc, Npp16sc> {
  static constexpr Branches BRANCHES = Branches::OnReplacement;

  static DEVICE Npp16sc apply(const Settings& settings, Npp16sc a) {
    const float level = first_of<int16_t>(settings.parameter), size = modulus(a);
    const float sign = (a.re < 0) == settings.above ? 1 : -1;
    const auto part = [&](float value) {
      return int16_t(nearest<int16_t>(sign * ceilf(sign * quotient<true>(value * level, size))));
    };
    const bool is_limited = (size != 0) & is_beyond(size, level, settings);
    if (settings.replaces) return chosen(is_limited, first_of<Npp16sc>(settings.constant), a);
    const Npp16sc limited{part(in_floats(a).re), part(in_floats(a).im)};
    return chosen(is_limited, limited, a);
  }
};

// The result is the first operand unless the second is strictly less (if LEAST) or strictly
// greater. So it is the first operand if either is NaN.
template <class T, bool LEAST>
struct Best : Maps<IS_PACKED<T> ? Takes::Words : Takes::Elements, T, T, T> {
  using Value = If<IS_PACKED<T>, uint32_t, T>;

  static DEVICE Value apply(const Settings&, Value a, Value b) {
    if constexpr (std::is_same_v<T, uint8_t>) {
      return LEAST ? __vminu4(a, b) : __vmaxu4(a, b);
    } else if constexpr (std::is_same_v<T, uint16_t>) {
      return LEAST ? __vminu2(a, b) : __vmaxu2(a, b);
    } else if constexpr (std::is_same_v<T, int16_t>) {
      return LEAST ? __vmins2(a, b) : __vmaxs2(a, b);
    } else {
      return (LEAST ? b < a : b > a) ? b : a;
    }
  }
};

template <class T>
using Least = Best<T, true>;
template <class T>
using Greatest = Best<T, false>;

// Applies Op to the three colour channels of an AC4 pixel, and keeps the first operand's alpha.
template <class T, class Op>
struct OfColours : Maps<Takes::Elements, Quad<T>, Quad<T>, Quad<T>> {
  static DEVICE Quad<T> apply(const Settings& settings, Quad<T> a, Quad<T> b) {
    using Channels = Pack<T, 4>;
    auto result = ::apply<Op, T>(settings, reinterpret<Channels>(a), reinterpret<Channels>(b));
    constexpr uint32_t ALPHA = ~0u << (32 - 8 * sizeof(T));
    uint32_t& last = result.words.at[Channels::WORDS - 1];
    last = (last & ~ALPHA) | (reinterpret<Channels>(a).words.at[Channels::WORDS - 1] & ALPHA);
    return reinterpret<Quad<T>>(result);
  }
};

template <class T>
using LeastColour = OfColours<T, Least<T>>;
template <class T>
using GreatestColour = OfColours<T, Greatest<T>>;
