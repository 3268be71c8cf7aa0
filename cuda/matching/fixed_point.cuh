// Chooses the fixed-point form of a tile's floats, and bounds the error that it causes in a score.
// A score that could be too far off is not written. Its place is marked for `mend.cuh` instead.
#pragma once

#include "matching/digits.cuh"
#include "matching/extremes.cuh"

// A NaN that no arithmetic produces.
constexpr uint32_t MARK = 0x7fc5a5a5;

// Joins the values of a tensor kernel's threads, and returns the result in all of them.
template <class V, class Join>
DEVICE V join_threads(V value, Join join) {
  __shared__ V of_warps[TENSOR_WARPS];
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    value = join(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
  }
  __syncthreads();
  if (threadIdx.x % WARP == 0) of_warps[threadIdx.x / WARP] = value;
  __syncthreads();
  value = of_warps[0];
  unrolled<TENSOR_WARPS - 1>([&](int i) { value = join(value, of_warps[i + 1]); });
  return value;
}

struct Range {
  float least, greatest;
  bool is_whole;

  // The range of the plane's first `columns` by `rows` samples. A NaN counts as infinity.
  static DEVICE Range of(const Plane<float>& plane, uint32_t columns, uint32_t rows) {
    float least = Ends<float>::TOP, greatest = Ends<float>::BOTTOM;
    bool has_fraction = false;
    plane.each(columns, rows, [&](float sample, bool is_inside) {
      const float value = is_inside ? fminf(sample, Ends<float>::TOP) : Ends<float>::NOT_A_NUMBER;
      least = fminf(least, value), greatest = fmaxf(greatest, value);
      has_fraction |= floorf(value) < value;
    });
    return {join_threads(least, [](float a, float b) { return fminf(a, b); }),
            join_threads(greatest, [](float a, float b) { return fmaxf(a, b); }),
            !__syncthreads_or(has_fraction)};
  }

  DEVICE Range with(Range other) const {
    return {fminf(least, other.least), fmaxf(greatest, other.greatest), is_whole && other.is_whole};
  }

  DEVICE bool is_safe() const { return fmaxf(-least, greatest) <= SAFE<float>; }

  // Puts whole numbers into the plane's highest digit, or else its two highest. Returns false if
  // that does not hold them exactly.
  template <bool CENTRED>
  DEVICE bool fit_exactly(Plane<float>& plane) const {
    plane.middle = CENTRED ? ceilf((least + greatest) / 2) : 0;
    const float reach = fmaxf(greatest - plane.middle + 1, plane.middle - least);
    plane.lowest_digit = reach <= 0x80 ? 2 : 1;
    plane.scale = 1 << 8 * plane.lowest_digit;
    return is_whole && reach <= 0x7f80 && is_safe();
  }

  // Scales the plane so that this range fills its digits. Returns false if the range is empty, or
  // not well within that of floats.
  template <bool CENTRED>
  DEVICE bool fit(Plane<float>& plane) const {
    constexpr float MOST_FIXED = 0x7f0000;
    plane.middle = CENTRED ? (least + greatest) / 2 : 0;
    const float reach = fmaxf(greatest - plane.middle, plane.middle - least);
    plane.lowest_digit = 0;
    plane.scale = __fdividef(MOST_FIXED, reach);
    return reach >= 1 / SAFE<float> && is_safe();
  }
};

// Sets the scales for a tile of `size` windows. Returns false if there are none that serve.
template <class Measure>
DEVICE bool choose_scales(const MatchParams& p, Plane<float>& source, Plane<float>& pattern,
                          uint2 size) {
  constexpr bool CENTRED = Measure::CENTRED;
  Range under = Range::of(source, size.x + p.columns - 1, size.y + p.pattern.height - 1);
  Range own = Range::of(pattern, p.columns, p.pattern.height);
  if constexpr (Measure::IS_DISTANCE) under = own = under.with(own);
  if (under.fit_exactly<CENTRED>(source) && own.fit_exactly<CENTRED>(pattern)) return true;
  // The error of a plain sum is bounded only if its terms do not cancel.
  if (is_plain_sum<Measure>(p) && under.with(own).least < 0) return false;
  return under.fit<CENTRED>(source) && own.fit<CENTRED>(pattern);
}

// Returns whether a score is sure to be within the bound of docs/matching.md, if the products of
// digits with less than `weight` are left out. The other arguments are means over the window: of
// the numerator's terms, of its own squares and of the template's. This holds for any data, since a
// digit is at most 2^7, and the two or three roundings move a sample by at most 3/4 or 5/4.
template <class Measure>
DEVICE bool is_accurate(const MatchParams& p, int weight, float numerator, float energy,
                        float pattern_energy) {
  constexpr float ROUNDING = Measure::CENTRED ? 1.25f : 0.75f;
  const float dropped = 0x1p14f + (weight == 2 ? 0x1p23f : 0);
  const float main = rsqrtf(numerator), window = rsqrtf(energy), pattern = rsqrtf(pattern_energy);
  float error = ROUNDING * (window + pattern);
  if constexpr (Measure::IS_DISTANCE) {
    error += (4 * ROUNDING + 2.1f * dropped * main) * main;
  } else if (is_plain_sum<Measure>(p)) {
    error = (__fdividef(error, window * pattern) + dropped) * main * main;
  } else {
    error += dropped * window * pattern;
  }
  return error <= MOST_FIXED_POINT_ERROR;
}
