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

// The luminance term of two squared means, or the contrast-structure term of two variances. It is
// exactly 1 if `of_difference` is 0, and never more.
DEVICE float term(float of_sum, float of_difference, float twice_constant) {
  return fmaf(-2, __fdividef(of_difference, of_sum + twice_constant + of_difference), 1);
}

DEVICE float similarity(const Params& params, Spread sum, Spread difference, bool has_luminance) {
  const float structure = term(sum.variance, difference.variance, params.constants[1]);
  const float luminance =
      term(sum.mean * sum.mean, difference.mean * difference.mean, params.constants[0]);
  const float product = has_luminance ? structure * luminance : structure;
  // Both terms may be rounded to just below -1. Unlike fminf, this keeps a NaN.
  return product > 1 ? 1 : product;
}
