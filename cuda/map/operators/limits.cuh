// Thresholds, and the elementwise minimum and maximum.
#pragma once

#include "map/floats.cuh"
#include "map/operator.cuh"

template <class T>
DEVICE bool is_beyond(T value, T level, const Settings& settings) {
  return settings.above ? value > level : value < level;
}

template <class T>
struct Threshold : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings& settings, T a) {
    const bool beyond = is_beyond(a, first_of<T>(settings.parameter), settings);
    return beyond ? first_of<T>(settings.constant) : a;
  }
};

// A complex threshold compares the modulus with the level, and leaves zero unchanged.
template <class T>
struct ThresholdComplex : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings& settings, T a) {
    const Part<T> level = first_of<Part<T>>(settings.parameter);
    const Balanced<Part<T>> z(a.re, a.im);
    const Part<T> size = sqrt(z.squares());
    if (size == 0 || !is_beyond(size * z.inverse, level, settings)) return a;
    if (settings.replaces) return first_of<T>(settings.constant);
    return {z.x / size * level, z.y / size * level};
  }
};

// NPP rounds both parts in the same direction, up or down. It is the direction that moves the real
// part towards zero for an upper threshold, and away from zero for a lower one.
template <>
struct ThresholdComplex<Npp16sc> : Maps<Takes::Elements, Npp16sc, Npp16sc> {
  static DEVICE Npp16sc apply(const Settings& settings, Npp16sc a) {
    const float level = first_of<int16_t>(settings.parameter), size = modulus(a);
    const float sign = (a.re < 0) == settings.above ? 1 : -1;
    const auto part = [&](float value) {
      return int16_t(nearest<int16_t>(sign * ceilf(sign * quotient<true>(value * level, size))));
    };
    const Npp16sc limited =
        settings.replaces ? first_of<Npp16sc>(settings.constant) : Npp16sc{part(a.re), part(a.im)};
    return size != 0 && is_beyond(size, level, settings) ? limited : a;
  }
};

// The result is the first operand unless the second is strictly less (or, in Greatest, strictly
// greater). So it is the first operand if either is NaN.
template <class T>
struct Least : Maps<Takes::Elements, T, T, T> {
  static DEVICE T apply(const Settings&, T a, T b) { return b < a ? b : a; }
};

template <class T>
struct Greatest : Maps<Takes::Elements, T, T, T> {
  static DEVICE T apply(const Settings&, T a, T b) { return b > a ? b : a; }
};

// Applies Op to the three colour channels of an AC4 pixel, and keeps the first operand's alpha.
template <class T, class Op>
struct OfColours : Maps<Takes::Elements, Quad<T>, Quad<T>, Quad<T>> {
  static DEVICE Quad<T> apply(const Settings& settings, Quad<T> a, Quad<T> b) {
    unrolled<3>([&](int i) { a.at[i] = Op::apply(settings, a.at[i], b.at[i]); });
    return a;
  }
};

template <class T>
using LeastColour = OfColours<T, Least<T>>;
template <class T>
using GreatestColour = OfColours<T, Greatest<T>>;
