// The slow path for floating-point windows whose squares overflow or underflow. A kernel suspects
// this from a window's energy, confirms it by finding an "extreme" sample (one outside the safe
// range), and then scores the window again with scaled samples.
#pragma once

#include "matching/measures.cuh"
#include "matching/search.cuh"

// Zero and magnitudes from 1 / SAFE to SAFE are safe: the squares of their differences are normal
// numbers, and so is a sum of 2^40 such squares.
template <class T>
constexpr Real<T> SAFE = std::is_same_v<T, double> ? 0x1p400 : 0x1p36;

// Returns whether an energy may have overflowed or underflowed. The energy is that of the offsets
// from `pivot`, which cannot underflow unless the pivot is tiny. An all-zero window is suspect too,
// and so is one that holds an infinity or a NaN.
template <class T>
DEVICE bool is_suspect(Real<T> energy, Real<T> pivot) {
  constexpr Real<T> SQUARE = SAFE<T> * SAFE<T>, MOST = SQUARE * 0x1p40f, TINY = 2 / SAFE<T>;
  const Real<T> least = fabs(pivot) > TINY ? Ends<Real<T>>::BOTTOM : 1 / SQUARE;
  return IS_FLOAT<T> && !(energy >= least && energy <= MOST);
}

// Returns whether this thread's share of the rectangle at (left, top) holds a finite sample outside
// the safe range.
template <class T>
DEVICE bool has_extreme(const Image& image, Share share, uint32_t left, uint32_t top,
                        uint32_t width, uint32_t height) {
  constexpr Real<T> LEAST = 1 / SAFE<T>, MOST = SAFE<T>;
  return share.any(width, height, [&](uint32_t x, uint32_t y) {
    const Real<T> size = fabs(Real<T>(sample<T>(image, left + x, top + y)));
    return size < LEAST ? size != 0 : size > MOST && isfinite(size);
  });
}

// Computes the score at (x, y) in one thread, in double precision. The window and the template are
// each first scaled by a power of two that brings their largest magnitude near 1.
template <class Measure, class T = typename Measure::Element>
DEVICE Real<T> score_scaled(const MatchParams& p, uint32_t x, uint32_t y) {
  const uint32_t channel = x % p.channels, left = x - p.left, top = y - p.above;
  const auto visit = [&](auto use) {
#pragma unroll 1
    for (uint32_t row = 0; row < p.pattern.height; ++row) {
#pragma unroll 4
      for (uint32_t at = 0; at < p.pattern.width; at += p.channels) {
        use(sample<T>(p.source, left + at, top + row), sample<T>(p.pattern, channel + at, row));
      }
    }
  };
  T peak = 0, pattern_peak = 0;
  visit([&](T source, T pattern) {
    peak = fmax(peak, fabs(source)), pattern_peak = fmax(pattern_peak, fabs(pattern));
  });
  const auto scale_of = [](double peak) { return scalbn(1., -min(max(ilogb(peak), -1000), 1000)); };
  const double scale = scale_of(peak), pattern_scale = scale_of(pattern_peak);
  // A difference needs the same scale for both of its operands.
  const double common = fmin(scale, pattern_scale);

  const T level = Measure::CENTRED ? sample<T>(p.source, left, top) : 0;
  const T pattern_level = Measure::CENTRED ? sample<T>(p.pattern, channel, 0) : 0;
  double main = 0, values = 0, squares = 0, pattern_values = 0, pattern_squares = 0;
  visit([&](T source, T pattern) {
    const double a = source * scale - level * scale;
    const double b = pattern * pattern_scale - pattern_level * pattern_scale;
    const double gap = source * common - pattern * common;
    main = Measure::IS_DISTANCE ? fma(gap, gap, main) : fma(a, b, main);
    values += a, squares = fma(a, a, squares);
    pattern_values += b, pattern_squares = fma(b, b, pattern_squares);
  });
  if constexpr (Measure::CENTRED) {
    main = p.doubles.area * main - values * pattern_values;
    squares = p.doubles.area * squares - values * values;
    pattern_squares = p.doubles.area * pattern_squares - pattern_values * pattern_values;
    if (squares * pattern_squares <= 0)
      return flat_score(p, pattern_squares == 0, flat_sum(p, level));
  }
  const double ratio = main / sqrt(squares * pattern_squares);
  return Measure::IS_DISTANCE ? ratio * (fmax(scale, pattern_scale) / common) : within_one(ratio);
}

// Writes `count` such scores, downwards from (x, y).
template <class Measure, class T = typename Measure::Element>
DEVICE void write_scaled(const MatchParams& p, uint32_t x, uint32_t y, uint32_t count) {
#pragma unroll 1
  for (uint32_t row = 0; row < count; ++row) {
    write_scores<T>(p, x, y + row, {score_scaled<Measure>(p, x, y + row)}, 1);
  }
}
