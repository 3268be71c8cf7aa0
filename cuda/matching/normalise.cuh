// Divides a sum by the square root of the product of two energies. An energy is a sum of squares.
#pragma once

#include "types.cuh"

// A template's energy, as fraction * root * root. The root is a power of two and the fraction lies
// in [1, 4), so a window's energy can be multiplied by it without overflow or underflow.
template <class R>
struct Energy {
  R fraction, root, inverse_root;

  static DEVICE Energy of(R energy) {
    using Bits = If<sizeof(R) == 4, uint32_t, uint64_t>;
    constexpr int SHIFT = std::numeric_limits<R>::digits - 1;
    constexpr Bits BIAS = std::numeric_limits<R>::max_exponent - 1;
    const Bits exponent = ((reinterpret<Bits>(fabs(energy)) >> SHIFT) + BIAS) / 2;
    const R inverse = reinterpret<R>((2 * BIAS - exponent) << SHIFT);
    return {energy * inverse * inverse, reinterpret<R>(exponent << SHIFT), inverse};
  }

  DEVICE R value() const { return fraction * root * root; }
};

// Returns the square root of `square`, by one Newton step from an estimate of the reciprocal root.
template <class R>
DEVICE R root_from(R square, R inverse) {
  const R rough = square * inverse;
  return fma(fma(-rough, rough, square), inverse / 2, rough);
}

// Returns a quotient, by one Newton step from an estimate of the denominator's reciprocal.
template <class R>
DEVICE R quotient_from(R numerator, R denominator, R inverse) {
  const R rough = numerator * inverse;
  return fma(fma(-denominator, rough, numerator), inverse, rough);
}

// Returns sum / sqrt(window * pattern), with the product, the root and the quotient each rounded,
// as in NPP. Three equal arguments give exactly 1, and a denominator of 0 or infinity gives NaN.
//
// These are the steps of sqrtf and of a division, without their branches for arguments that are not
// normal numbers.
DEVICE float normalise(float sum, float window, Energy<float> pattern) {
  const float product = window * pattern.fraction;
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(product));
  const float denominator = root_from(product, inverse) * pattern.root;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(denominator));
  return quotient_from(sum, denominator, fmaf(inverse, fmaf(-denominator, inverse, 1), inverse));
}

// The double-precision form. NPP takes this root in single precision, so the result need not match
// NPP's last bit, and one estimate serves both the root and the division.
DEVICE double normalise(double sum, double window, Energy<double> pattern) {
  const double product = window * pattern.fraction;
  double inverse;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(product));
  const double error = fma(-product * inverse, inverse, 1.);
  inverse = fma(inverse * error, fma(error, 0.375, 0.5), inverse);
  return quotient_from(sum, root_from(product, inverse) * pattern.root,
                       inverse * pattern.inverse_root);
}

// Clamps a correlation to [-1, 1], since rounding can take it just outside. NaN stays NaN.
template <class R>
DEVICE R within_one(R score) {
  return fabs(score) > 1 ? copysign(R(1), score) : score;
}
