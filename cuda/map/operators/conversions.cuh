// Copies and type conversions.
#pragma once

#include "map/operator.cuh"

template <class T>
struct Copy : Maps<Takes::Words, T, T> {
  static DEVICE uint32_t apply(const Settings&, uint32_t a) { return a; }
};

template <class A, class D>
struct Convert : Maps<Takes::Floats, D, A> {
  using F = If<sizeof(A) == 8 || sizeof(D) == 8, double, float>;

  static DEVICE auto apply(const Settings& settings, F a) {
    if constexpr (IS_FLOAT<D>) {
      return D(IS_FLOAT<A> ? a : scaled(a, settings));
    } else {
      // NaN gives 0, but from a double to a 32-bit or 64-bit integer it gives the type's minimum.
      return sizeof(A) == 8 && !IS_PACKED<D> && isnan(a) ? -INFINITY : a;
    }
  }
};

// Converts from 64s. For this source, NPP's financial rounding takes ties towards +infinity.
template <class D>
struct ConvertLong : ByScale<Maps<Takes::Elements, D, int64_t>> {
  static DEVICE D apply(const Settings& settings, int64_t a) {
    const int scale = settings.scale;
    if (scale <= 0 || settings.rounding == Rounding::Even) return scaled_exactly<D>(a, scale);
    if (settings.rounding == Rounding::Away) {
      const int64_t halves = a >> min(scale - 1, 63);
      return saturated<D>((halves >> 1) + (halves & 1));
    }
    const int64_t size = scale > 63 ? 0 : (a < 0 ? -uint64_t(a) : a) >> scale;
    return saturated<D>(a < 0 ? -size : size);
  }
};
