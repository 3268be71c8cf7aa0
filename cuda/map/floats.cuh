// Quotients, roots and moduli of floats.
#pragma once

#include "types.cuh"

DEVICE float rough_reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

// Returns the correctly rounded quotient of two integers that are held in floats, without the usual
// slow path for zeros and extreme exponents. WIDE refines the hardware's reciprocal, which a
// divisor of more than 16 bits needs.
template <bool WIDE>
DEVICE float quotient(float dividend, float divisor) {
  const float rough = rough_reciprocal(divisor), estimate = dividend * rough;
  const float reciprocal = WIDE ? fmaf(fmaf(-divisor, rough, 1), rough, rough) : rough;
  const float first = dividend * reciprocal;
  return divisor == 0 ? estimate : fmaf(fmaf(-first, divisor, dividend), reciprocal, first);
}

// Divides by a divisor that all elements share. As in NPP, this multiplies by the reciprocal, but
// it divides instead where the reciprocal would overflow or lose precision.
template <class F>
DEVICE F times_reciprocal(F dividend, F divisor) {
  constexpr F LIMIT = sizeof(F) == 4 ? 0x1p126 : 0x1p1022;
  if (fabs(divisor) > LIMIT || fabs(divisor) < 1 / LIMIT) return dividend / divisor;
  return dividend * (1 / divisor);
}

// Returns the correctly rounded square root of a positive normal number, also without the slow
// path. Any other argument gives NaN.
DEVICE float positive_root(float value) {
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  const float first = value * inverse;
  return fmaf(fmaf(-first, first, value), inverse / 2, first);
}

DEVICE float root_or_zero(float value) { return fmaxf(positive_root(value), 0); }

template <class T>
DEVICE Complex<float> in_floats(Complex<T> z) {
  return {float(z.re), float(z.im)};
}

template <class F>
DEVICE F squares(Complex<F> z) {
  return fma(z.re, z.re, z.im * z.im);
}

DEVICE float modulus(Complex<int16_t> z) { return root_or_zero(squares(in_floats(z))); }

// Two numbers scaled by a common power of four, so that their squares neither overflow nor
// underflow.
template <class F>
struct Balanced {
  static constexpr F ROOT_OF_STEP = sizeof(F) == 4 ? 0x1p50 : 0x1p350;
  F x, y, factor, inverse;

  DEVICE Balanced(F first, F second) {
    constexpr F LIMIT = sizeof(F) == 4 ? 0x1p50 : 0x1p450, STEP = ROOT_OF_STEP * ROOT_OF_STEP;
    const F larger = fmax(fabs(first), fabs(second));
    factor = larger > LIMIT ? 1 / STEP : larger < 1 / LIMIT ? STEP : 1;
    inverse = larger > LIMIT ? STEP : larger < 1 / LIMIT ? 1 / STEP : 1;
    x = first * factor, y = second * factor;
  }

  DEVICE F squares() const { return ::squares<F>({x, y}); }
};
