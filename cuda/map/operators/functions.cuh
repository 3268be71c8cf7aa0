// Roots, exponentials, logarithms and other functions of a real number.
#pragma once

#include "map/floats.cuh"
#include "map/operator.cuh"

// NPP computes in floats, unless the destination has 64 bits or the source is a double.
template <class A, class D>
using Precision = If<sizeof(D) == 8 || std::is_same_v<A, double>, double, float>;

// The type that an operator returns. A floating-point result is rounded to the destination's type.
template <class A, class D>
using Value = If<IS_FLOAT<D>, D, Precision<A, D>>;

// For an integer destination, the root of a negative number is 0, or in some cases the type's
// minimum (see docs/map.md).
template <class A, class D>
struct Sqrt : Maps<Takes::Floats, D, A> {
  static DEVICE Value<A, D> apply(const Settings& settings, Precision<A, D> a) {
    if constexpr (IS_FLOAT<D>) {
      return sqrt(a);
    } else if constexpr (sizeof(D) == 8) {
      return a < 0 ? -INFINITY : sqrt(fabs(a));
    } else {
      return !IS_PACKED<A> && a < 0 && settings.scale == 0 ? -INFINITY : positive_root(a);
    }
  }
};

template <class A, class D>
struct CubeRoot : Maps<Takes::Floats, D, A> {
  static DEVICE float apply(const Settings&, float a) { return cbrtf(a); }
};

// A floating-point result is clamped to the normal numbers, and NaN becomes the smallest of them.
template <class A, class D>
struct Exp : Maps<Takes::Floats, D, A> {
  static DEVICE Value<A, D> apply(const Settings&, Precision<A, D> a) {
    if constexpr (IS_FLOAT<D>) {
      constexpr D LEAST_NORMAL = sizeof(D) == 4 ? 0x1p-126 : 0x1p-1022;
      return fmin(fmax(exp(a), LEAST_NORMAL), Ends<D>::GREATEST_FINITE);
    } else {
      return exp(a);
    }
  }
};

// For an integer destination, the logarithm of a negative number is 0, or the type's minimum if the
// scale factor is 0.
template <class A, class D>
struct Ln : Maps<Takes::Floats, D, A> {
  static DEVICE Value<A, D> apply(const Settings& settings, Precision<A, D> a) {
    return log(!IS_FLOAT<D> && settings.scale == 0 ? fmax(a, Precision<A, D>(0)) : a);
  }
};

// The logarithm of a double's leading bits, corrected to first order for the others.
template <>
struct Ln<double, float> : Maps<Takes::Elements, float, double> {
  static DEVICE float apply(const Settings&, double a) {
    const float high = a;
    if (!(high >= 0x1p-64f && high <= 0x1p64f)) return log(a);
    return fmaf(a - high, rough_reciprocal(high), logf(high));
  }
};

template <class T>
struct Decibels : Maps<Takes::Floats, T, T> {
  static DEVICE float apply(const Settings&, float a) { return 10 * log10f(a); }
};

template <class F>
struct Arctan : Maps<Takes::Elements, F, F> {
  static DEVICE F apply(const Settings&, F a) { return atan(a); }
};

template <class F>
struct Log1p : Maps<Takes::Elements, F, F> {
  static DEVICE F apply(const Settings&, F a) { return log1p(a); }
};

template <class F>
struct CosPi : Maps<Takes::Elements, F, F> {
  static DEVICE float apply(const Settings&, float a) { return cospif(a); }
  static DEVICE double apply(const Settings&, double a) { return cospi(a); }
};

template <class F>
struct Cauchy : Maps<Takes::Elements, F, F> {
  static DEVICE F apply(const Settings& settings, F a) {
    const F width = fabs(first_of<F>(settings.parameter)), ratio = times_reciprocal(fabs(a), width);
    // For so large a ratio the square could overflow, and adding 1 to it would change nothing.
    if (ratio > F(0x1p60)) return log(fabs(a)) - log(width);
    return log1p(ratio * ratio) / 2;
  }
};

template <class F>
struct CauchySlope : Maps<Takes::Elements, F, F> {
  static DEVICE F apply(const Settings& settings, F a) {
    const Balanced<F> z(a, first_of<F>(settings.parameter));
    // When tiny inputs were scaled up, the root of the factor is applied before the division and
    // again after it, so that the quotient is a normal number.
    constexpr F ROOT = Balanced<F>::ROOT_OF_STEP;
    return (z.factor > 1 ? z.x * ROOT : z.x) / z.squares() * (z.factor > 1 ? ROOT : z.factor);
  }
};

template <class F>
struct CauchyCurvature : Maps<Takes::Elements, F, F> {
  static DEVICE F apply(const Settings& settings, F a) {
    const Balanced<F> z(a, first_of<F>(settings.parameter));
    return (z.y - z.x) * (z.y + z.x) / z.squares() / z.squares() * z.factor * z.factor;
  }
};

template <class F>
struct CauchyDerivatives : CauchySlope<F> {
  using Second = CauchyCurvature<F>;
};
