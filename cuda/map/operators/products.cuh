// Products of real numbers.
#pragma once

#include "map/operator.cuh"

template <class A, class B, class D>
struct Mul : InWorkingType<D, A, B> {
  static DEVICE auto apply(const Settings& settings, Working<D> a, Working<D> b) {
    return outcome<D>(a * b, settings);
  }
};

template <class A, class B, class C, class D>
struct AddProduct : InWorkingType<D, A, B, C> {
  static DEVICE auto apply(const Settings& settings, Working<D> a, Working<D> b, Working<D> c) {
    if constexpr (IS_FLOAT<Working<D>>) {
      return fma(a, b, c);
    } else {
      return outcome<D>(a * b + c, settings);
    }
  }
};

// Returns the low bits of the scaled product, without saturation.
template <class T>
struct MulWrapping : ByScale<Maps<Takes::Elements, T, T, T>> {
  static DEVICE T apply(const Settings& settings, int64_t a, int64_t b) {
    if (settings.scale > 0) return scaled_down(a * b, settings.scale);
    return uint64_t(a * b) << min(-settings.scale, 32);
  }
};

// Unless the scale factor is negative, NPP first rounds the product: it adds 0.5 to the magnitude
// and truncates.
template <class D>
struct MulRounded : Maps<Takes::Elements, D, float, float> {
  static DEVICE float apply(const Settings& settings, float a, float b) {
    const float product = a * b;
    return settings.scale < 0 ? product : truncf(product + copysignf(0.5f, product));
  }
};

// With a scale factor of 0, NPP adds 0.5 to the magnitude in double precision and truncates.
template <class D>
struct MulLong : Maps<Takes::Elements, D, D, double> {
  static DEVICE double apply(const Settings& settings, double a, double b) {
    const double product = a * b;
    if (isnan(product)) return -INFINITY;
    return settings.scale == 0 ? product + copysign(0.5, product) : product;
  }
};
