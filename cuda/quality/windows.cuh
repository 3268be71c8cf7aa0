// The moments under a Gaussian window, and the terms that each similarity metric computes from
// them.
//
// The vertical pass comes before the horizontal one. Every product and sum is rounded in the way
// that reproduces NPP's results, because the computed variance of a flat window consists entirely
// of rounding error.
#pragma once

#include <cfloat>

#include "quality/params.h"
#include "types.cuh"

// The moments are the weighted means of a, b, a * a, b * b and a * b.
enum { A, B, AA, BB, AB, MOMENTS };
using Moments = Array<float, MOMENTS>;

using Window = float[TAPS / 2 + 1];

DEVICE float weight(const Window& window, int tap) { return window[min(tap, int(TAPS) - 1 - tap)]; }

// Returns the sum of factor(tap) * other(tap) over all taps. Only the product of tap 1 is rounded
// on its own, and all others are fused.
template <class Factor, class Other>
DEVICE float fused_sum(Factor factor, Other other) {
  float sum = fmaf(factor(0), other(0), factor(1) * other(1));
  unrolled<TAPS - 2>([&](int i) { sum = fmaf(factor(i + 2), other(i + 2), sum); });
  return sum;
}

DEVICE Moments down_column(const Window& window, const float* a, const float* b) {
  const auto of_a = [&](int tap) { return a[tap]; };
  const auto of_b = [&](int tap) { return b[tap]; };
  const auto weighted_a = [&](int tap) { return weight(window, tap) * a[tap]; };
  const auto weighted_b = [&](int tap) { return weight(window, tap) * b[tap]; };
  Moments sums{{weighted_a(0), weighted_b(0), fused_sum(weighted_a, of_a),
                fused_sum(weighted_b, of_b), fused_sum(weighted_a, of_b)}};
  unrolled<TAPS - 1>(
      [&](int i) { sums.at[A] += weighted_a(i + 1), sums.at[B] += weighted_b(i + 1); });
  return sums;
}

DEVICE float along_row(const Window& window, const float* columns) {
  return fused_sum([&](int tap) { return weight(window, tap); },
                   [&](int tap) { return columns[tap]; });
}

// An approximate reciprocal. The value must be a normal number.
DEVICE float inverse(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

// A fast division, whose denominator must be a normal number. Equal arguments give exactly 1.
DEVICE float ratio(float numerator, float denominator) {
  const float factor = inverse(denominator), guess = numerator * factor;
  return fmaf(fmaf(-guess, denominator, numerator), factor, guess);
}

// An approximate power. The base must be a normal number.
DEVICE float power(float base, float exponent) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(base));
  base *= exponent;
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(base));
  return base;
}

template <bool MAY_BE_SUBNORMAL>
DEVICE float inverse_root(float value) {
  if (MAY_BE_SUBNORMAL) return rsqrtf(value);
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

// The sums of a metric's terms over several windows.
struct Terms {
  // For MS-SSIM*, these are half the contrast, the structure and the luminance. The other metrics
  // use only the first.
  float at[3] = {};
  // The number of windows whose contrast and structure are both 1. `at` leaves those two terms out.
  float alike = 0;
};

// Adds a window's terms if `counts` is set. Luminance is included only at the last scale. A
// filtered scale can have such faint pixels that the product of the variances is subnormal.
template <Metric METRIC, bool IS_LAST, bool IS_FILTERED>
DEVICE void add_window(Terms& terms, const Moments& moments, bool counts, float exponent) {
  const float a = moments.at[A], b = moments.at[B];
  float variance_a = fmaf(-a, a, moments.at[AA]), variance_b = fmaf(-b, b, moments.at[BB]);
  if (METRIC != Metric::Ssim) variance_a = fmaxf(variance_a, 0), variance_b = fmaxf(variance_b, 0);
  const float covariance = fmaf(-a, b, moments.at[AB]), variances = variance_a + variance_b;
  const float product = 2 * a * b, squares = a * a + b * b;

  if constexpr (METRIC == Metric::MsSsim) {
    const float both = variance_a * variance_b, per_deviations = inverse_root<IS_FILTERED>(both);
    const float deviations = both * per_deviations, per_variances = inverse(variances);
    const bool alike = (variance_a == variance_b & variance_a == covariance) | variances < FLT_MIN;
    if (counts & alike) ++terms.alike;
    // If exactly one of the two windows is flat, both terms are 0.
    if (counts & !alike & both > 0) {
      terms.at[0] = fmaf(deviations, per_variances, terms.at[0]);
      terms.at[1] = fmaf(covariance, per_deviations, terms.at[1]);
    }
    if (IS_LAST && counts) terms.at[2] += squares < FLT_MIN ? 1 : ratio(product, squares);
  } else {
    float term =
        ratio(fmaf(2, fabsf(covariance), CONTRAST_CONSTANT), variances + CONTRAST_CONSTANT);
    if (IS_LAST) term *= ratio(product + LUMINANCE_CONSTANT, squares + LUMINANCE_CONSTANT);
    if (METRIC == Metric::WmsSsim) term = power(term, exponent);
    if (counts) terms.at[0] += term;
  }
}
