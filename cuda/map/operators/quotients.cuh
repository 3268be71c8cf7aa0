// Quotients of real numbers. For integers, x/0 saturates and 0/0 is 0.
#pragma once

#include "map/floats.cuh"
#include "map/operator.cuh"

template <class T>
struct Div : InWorkingType<T, T, T> {
  static DEVICE Working<T> apply(const Settings&, Working<T> a, Working<T> b) {
    if constexpr (IS_FLOAT<T>) {
      return a / b;
    } else {
      return quotient<false>(a, b);
    }
  }
};

// NPP truncates for scale factors of 2 and more, except that at 2 it rounds negative quotients.
template <class A, class B, class D>
struct DivWide : Maps<Takes::Elements, D, A, B> {
  static DEVICE Register<D> apply(const Settings& settings, double a, double b) {
    const double value = scaled(a / b, settings);
    const bool truncates = settings.rounding == Rounding::Zero || settings.scale > 2 ||
                           (settings.scale == 2 && value > 0);
    return truncates ? to_integer<D, false>(value) : nearest<D>(value);
  }
};

template <class T>
struct Normalize : Maps<Takes::Elements, T, T, T> {
  static DEVICE T apply(const Settings& settings, T a, T offset) {
    return times_reciprocal(a - offset, first_of<T>(settings.parameter));
  }
};

// NPP multiplies by the reciprocal if the scale factor is negative, and divides otherwise.
template <class T>
struct NormalizeInteger : Maps<Takes::Floats, T, T, T> {
  static DEVICE float apply(const Settings& settings, float a, float offset) {
    const float divisor = first_of<int>(settings.parameter);
    if (settings.scale < 0) return (a - offset) * quotient<true>(1, divisor);
    return quotient<true>(a - offset, divisor);
  }
};

// For the parts of a complex number, NPP truncates the quotient and then scales it down with ties
// towards +infinity. Adding 0.25 breaks the ties in that direction.
template <class T>
struct NormalizePart : NormalizeInteger<T> {
  static DEVICE float apply(const Settings& settings, float a, float offset) {
    const float value = NormalizeInteger<T>::apply(settings, a, offset);
    return settings.scale > 0 ? truncf(value) + 0.25f : value;
  }
};
