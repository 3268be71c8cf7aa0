// Quotients, roots and moduli of floats.
#pragma once

#include "map/pack.cuh"

// This is not a conditional negation, because nvcc 13.0 would convert that to a float as if it were
// signed, which is wrong for 2^31.
DEVICE uint32_t magnitude(int value) { return __sad(value, 0, 0); }

DEVICE float rough_reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

// Returns the correctly rounded quotient without the usual slow path, if the operands and the
// result are between about 2^-102 and 2^126 in magnitude, or are zero, infinite or NaN. WIDE
// refines the hardware's reciprocal, which a divisor of more than 16 bits needs.
template <bool WIDE>
DEVICE float quotient(float dividend, float divisor) {
  const float rough = rough_reciprocal(divisor), estimate = dividend * rough;
  const float reciprocal = WIDE ? fmaf(fmaf(-divisor, rough, 1), rough, rough) : rough;
  const float first = dividend * reciprocal;
  const float refined = fmaf(fmaf(-first, divisor, dividend), reciprocal, first);
  return isnan(refined) ? estimate : refined;
}

// Divides by the modulus of a Balanced number, or by its square. A zero keeps its sign.
DEVICE float balanced_quotient(float dividend, float divisor) {
  return copysignf(quotient<true>(dividend, divisor), dividend);
}

DEVICE double balanced_quotient(double dividend, double divisor) { return dividend / divisor; }

// Divides by a divisor that all elements share. As in NPP, this multiplies by the reciprocal, but
// it divides instead where the reciprocal would overflow or lose precision.
template <class F>
DEVICE F times_reciprocal(F dividend, F divisor) {
  constexpr F LIMIT = sizeof(F) == 4 ? 0x1p126 : 0x1p1022;
  // This comes first so that it is computed once, while the loads are under way.
  const F reciprocal = 1 / divisor;
  F result = dividend * reciprocal;
  if (__builtin_expect(fabs(divisor) > LIMIT || fabs(divisor) < 1 / LIMIT, false)) {
    result = dividend / divisor;
  }
  return result;
}

// Returns the correctly rounded square root of a positive normal number, also without the slow
// path. Any other argument gives NaN.
DEVICE float positive_root(float value) {
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  const float first = value * inverse;
  return fmaf(fmaf(-first, first, value), inverse / 2, first);
}

// The root of a Balanced number's squares, which are normal unless they are 0 or not finite.
DEVICE float balanced_root(float value) {
  const float root = positive_root(value);
  return isnan(root) ? value : root;
}

DEVICE double balanced_root(double value) { return sqrt(value); }

DEVICE float root_or_zero(float value) { return fmaxf(positive_root(value), 0); }

template <class T>
DEVICE Complex<float> in_floats(Complex<T> z) {
  return {float(z.re), float(z.im)};
}

// See Pack::as_float for why this is not a plain conversion.
DEVICE Complex<float> in_floats(Complex<int16_t> z) {
  const auto parts = reinterpret<Pack<int16_t, 2>>(z);
  return {parts.as_float(0), parts.as_float(1)};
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
  DEVICE F modulus() const { return balanced_root(squares()); }
};
