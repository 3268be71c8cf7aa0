// The arithmetic of RectStdDev. A rectangle's *spread* is its variance times the square of its
// pixel count: the count times the sum of the squares, minus the square of the sum.
//
// The integrals of an integer image hold integers, whatever their type, so the spread can usually
// be computed exactly in 64-bit integers. That avoids doubles, which most GPUs are slow at.
#pragma once

#include "integral/params.h"
#include "reduce/operators/floats/pairs.cuh"

// `as_integer` returns a sum, and `difference` returns `right - left`, as an integer. They clear
// `is_exact` if that is not a whole number, or if it is so large that the spread could overflow.
DEVICE int as_integer(int sum, bool&) { return sum; }

DEVICE int as_integer(float sum, bool& is_exact) {
  is_exact &= fabsf(sum) < 0x1p31f & truncf(sum) == sum;
  return sum;
}

DEVICE unsigned difference(int left, int right, const DeviationParams&, bool&) {
  return unsigned(right) - unsigned(left);
}

// A conversion instruction would cost as much as the subtraction, so this shifts the bits instead.
DEVICE uint64_t difference(double left, double right, const DeviationParams& params,
                           bool& is_exact) {
  constexpr unsigned HIDDEN_BIT = 1 << 20, BIAS = 1023, FRACTION_BITS = 52;
  const double both = right - left;
  const int64_t sign = __double2hiint(both) >> 31;
  const unsigned high = __double2hiint(both) & INT32_MAX, exponent = high / HIDDEN_BIT;
  const uint64_t mantissa =
      uint64_t(high % HIDDEN_BIT + min(high, HIDDEN_BIT)) << 32 | unsigned(__double2loint(both));
  const unsigned shift = min(BIAS + FRACTION_BITS - exponent, 63u);
  const uint64_t whole = mantissa >> shift;
  is_exact &= exponent < BIAS + params.square_bits & whole << shift == mantissa;
  return (whole ^ sign) - sign;
}

// Returns sqrt(spread) / count, with a relative error below 2^-41. The spread is below 2^63.
DEVICE FloatPair precise_deviation(uint64_t spread, const DeviationParams& params) {
  const FloatPair upper =
      normalised({unsigned(spread >> 39) * 0x1p39f, (unsigned(spread >> 15) & 0xffffff) * 0x1p15f});
  const FloatPair whole = normalised({upper.high, float(unsigned(spread) & 0x7fff)});
  return root({whole.high, upper.low + whole.low}) * FloatPair{params.share[0], params.share[1]};
}

// Returns the deviation, truncated and then scaled down as in NPP.
DEVICE int scaled_down(uint64_t spread, const DeviationParams& params) {
  // The deviation of 32-bit sums is below 2^16, so this is its floor or its ceiling.
  const unsigned nearest = __float2uint_rn(precise_deviation(spread, params).high);
  const unsigned scaled = nearest * params.count;
  return __float2int_rn((nearest - (uint64_t(scaled) * scaled > spread)) * params.scale);
}

// Returns the deviation, scaled up and rounded. It clears `is_exact` if the value is too near a tie
// to tell which way it rounds.
DEVICE int scaled_up(uint64_t spread, const DeviationParams& params, bool& is_exact) {
  const FloatPair deviation = precise_deviation(spread, params);
  const float high = deviation.high * params.scale;
  if (high > 0x1.8p31f) return INT32_MAX;
  const float rest = fmaf(deviation.low, params.scale, high - rintf(high));
  is_exact &= fabsf(rest - rintf(rest)) < 0.5f - fmaf(high, 0x1p-40f, 0x1p-22f);
  return min(__float2uint_rn(high) + __float2int_rn(rest), unsigned(INT32_MAX));
}

// Computes the deviation in doubles, as the host backend does.
template <class Out>
DEVICE Out deviation_in_doubles(double sum, double squares, const DeviationParams& params) {
  const double count = params.in_doubles.count, share = params.in_doubles.share;
  const double spread = squares * count - sum * sum;
  // sqrt(0) takes a slow path, so this avoids it.
  const double root = sqrt(spread > 0 ? spread : 1) * (spread > 0), near = root * share;
  if constexpr (IS_FLOAT<Out>) {
    return near;
  } else {
    // One refinement step gives the correctly rounded quotient.
    const double exact = fma(fma(-near, count, root), share, near);
    return __double2int_rn((params.scale > 1 ? exact : floor(exact)) * params.scale);
  }
}
