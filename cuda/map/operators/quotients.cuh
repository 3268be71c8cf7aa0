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

struct Division {
  uint32_t quotient, remainder;
  // Whether the quotient is well above 2^31. The other members then mean nothing.
  bool overflows;
};

// Divides `dividend` * 2^`shift` by `divisor`. Both are at most 2^31, and the divisor is not 0.
//
// The reciprocal is too small by between 2^-23 and 2^-20 of itself. So the first estimate of the
// quotient falls short by less than 2^12, and the second by at most 1.
DEVICE Division divide(uint32_t dividend, int shift, uint32_t divisor) {
  const float reciprocal = rough_reciprocal(divisor) * (1 - 0x1p-21f);
  const float estimate = float(dividend) * __int_as_float((127 + shift) << 23) * reciprocal;
  const uint32_t first = __float2uint_rz(estimate);
  const uint64_t rest = (uint64_t(dividend) << shift) - uint64_t(first) * divisor;
  const uint32_t second = __float2uint_rz(float(rest) * reciprocal);
  const uint32_t remainder = uint32_t(rest) - second * divisor;
  return {first + second + (remainder >= divisor), min(remainder, remainder - divisor),
          estimate > 0x1.8p31f};
}

// NPP truncates for scale factors of 2 and more, except that at 2 it rounds negative quotients. It
// also truncates a 32-bit result for a scale factor of 0.
template <class A, class B, class D>
struct DivWide : ByScale<Maps<Takes::Elements, D, A, B>> {
  static DEVICE Register<D> apply(const Settings& settings, int a, int b) {
    const int scale = settings.scale, down = max(scale, 0);
    const bool is_negative = (a ^ b) < 0;
    const uint32_t divisor = max(magnitude(b), 1u);
    const auto [quotient, remainder, overflows] =
        divide(magnitude(a), min(down - scale, 63), divisor);
    uint32_t size = __funnelshift_rc(quotient, 0, down);
    if (scale != 0 || sizeof(D) == 2) {
      // Four times what lies beyond the quotient, rounded to an odd number unless it is exact.
      const uint32_t other = divisor - remainder;
      const uint32_t quarters = (remainder != 0) + (remainder >= other) + (remainder > other);
      const uint32_t fraction = (quotient - (size << (down & 3))) * 4 + quarters;
      size += (scale < 3 - !is_negative) & (fraction + size % 2 > 2u << (down & 3));
    }
    const uint32_t limit = uint32_t(Ends<D>::GREATEST_FINITE) + is_negative;
    size = min(size | -uint32_t(overflows | ((b == 0) & (a != 0))), limit);
    return is_negative ? -size : size;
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
struct NormalizeInteger : ByScale<Maps<Takes::Floats, T, T, T>> {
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
