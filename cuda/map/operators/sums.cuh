// Sums, differences and absolute values.
#pragma once

#include "map/operator.cuh"

template <class A, class B, class D>
struct Add : InWorkingType<D, A, B> {
  static DEVICE auto apply(const Settings& settings, Working<D> a, Working<D> b) {
    return outcome<D>(a + b, settings);
  }
};

template <class A, class B, class D>
struct Sub : InWorkingType<D, A, B> {
  static DEVICE auto apply(const Settings& settings, Working<D> a, Working<D> b) {
    return outcome<D>(a - b, settings);
  }
};

// As in NPP, -0 stays as it is.
template <class T>
struct Abs : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings&, T a) {
    if (!IS_FLOAT<T> && a == Ends<T>::LEAST_FINITE) return Ends<T>::GREATEST_FINITE;
    return a < 0 ? -a : a;
  }
};
