// The means and variances under a Gaussian window, in floats, and the similarity that follows from
// them. `src/job/fidelity/definition.rs` has the formulas.
//
// The mean of the squares less the square of the mean would lose a bright, flat window's variance
// to rounding. So each pass of the separable filter first subtracts a pivot: a sample that lies in
// every window of the run. The pivot has a weight of at least 0.0075 in each, so the mean square
// about it is at most 133 times the variance, however large the mean is.
#pragma once

#include "fidelity/params.h"
#include "types.cuh"

// The number of adjacent windows that a thread filters together, and of the samples under them.
constexpr int RUN = 8, SPAN = RUN + TAPS - 1;
constexpr int PIVOT = SPAN / 2;
static_assert(PIVOT >= RUN && PIVOT < TAPS - 1, "the pivot is no window's outermost sample");

using Window = float[TAPS / 2 + 1];

struct Spread {
  float mean, variance;
};

// One pass of the filter. `inner` is null for samples that are pixels. For samples that are the
// means of columns, it has the variances within those columns, which add to the variance between.
DEVICE Array<Spread, RUN> filter(const Window& window, const float* samples, const float* inner) {
  float offsets[SPAN], squares[SPAN];
  unrolled<SPAN>([&](int i) {
    offsets[i] = samples[i] - samples[PIVOT];
    squares[i] = inner ? fmaf(offsets[i], offsets[i], inner[i]) : offsets[i] * offsets[i];
  });
  Array<Spread, RUN> run;
  unrolled<RUN>([&](int i) {
    float offset = window[0] * offsets[i], square = window[0] * squares[i];
    unrolled<TAPS - 1>([&](int before) {
      const int tap = before + 1;
      const float weight = window[min(tap, int(TAPS) - 1 - tap)];
      offset = fmaf(weight, offsets[i + tap], offset);
      square = fmaf(weight, squares[i + tap], square);
    });
    run.at[i] = {samples[PIVOT] + offset, fmaf(-offset, offset, square)};
  });
  return run;
}

// The term of the two means. It keeps its digits near 0, as for black against white, where
// MS-SSIM's exponent would magnify the error of a subtraction from 1.
DEVICE float luminance(float sum, float difference, float twice_c1) {
  const float quotient = __fdividef(fmaf(sum - difference, sum + difference, twice_c1),
                                    fmaf(sum, sum, fmaf(difference, difference, twice_c1)));
  // The division is approximate, and equal means must give exactly 1.
  return difference == 0 ? 1 : quotient;
}

// The term of the two variances. It is exactly 1 if that of the difference is 0.
DEVICE float contrast_structure(float of_sum, float of_difference, float twice_c2) {
  return fmaf(-2, __fdividef(of_difference, of_sum + twice_c2 + of_difference), 1);
}

DEVICE float similarity(const Params& params, Spread sum, Spread difference, bool has_luminance) {
  float product = contrast_structure(sum.variance, difference.variance, params.constants[1]);
  if (has_luminance) product *= luminance(sum.mean, difference.mean, params.constants[0]);
  // Rounding may leave it just above 1. Unlike fminf, this keeps a NaN.
  return product > 1 ? 1 : product;
}
