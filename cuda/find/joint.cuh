// Scores the channels of a window together. Each channel's terms are those of template matching,
// and are added in the order of the channels.
#pragma once

#include "find/ranks.cuh"
#include "matching/measures.cuh"

// Both measures take the same sums in integers, so there they share a kernel, which chooses between
// them at run time.
template <class T>
struct Either : Coefficient<T> {
  template <class Total>
  static DEVICE Terms<float> terms(const MatchParams& p, Window<Total> window,
                                   const Summary<T, Total>& pattern, float) {
    static_assert(IS_EXACT<Total>);
    return p.normalised ? Coefficient<T>::terms(p, window, pattern, 0)
                        : Distance<T>::terms(p, window, pattern, 0);
  }
};

template <class Measure>
DEVICE bool is_distance(const MatchParams& p) {
  constexpr bool IS_EITHER = std::is_same_v<Measure, Either<typename Measure::Element>>;
  return IS_EITHER ? !p.normalised : Measure::IS_DISTANCE;
}

// A distance uses only the numerator.
struct alignas(8) Joint {
  float numerator, energy;

  DEVICE void add(float more_numerator, float more_energy) {
    numerator += more_numerator, energy += more_energy;
  }

  // A coefficient is NaN if the window or the template is flat. `pattern` is the sum of the
  // energies of the template's channels.
  template <class Measure>
  DEVICE float score(const MatchParams& p, Energy<float> pattern) const {
    if (is_distance<Measure>(p)) return numerator;
    const float ratio = within_one(normalise(numerator, energy, pattern));
    return energy > 0 && pattern.fraction > 0 ? ratio : Ends<float>::NOT_A_NUMBER;
  }

  template <class Measure>
  DEVICE uint32_t rank(const MatchParams& p, Energy<float> pattern) const {
    return rank_of(is_distance<Measure>(p), score<Measure>(p, pattern));
  }
};

// Ranks a coefficient of floats in one thread, in doubles, whose range holds the squares of any
// floats. It is the slow path for the windows that `matching/extremes.cuh` detects. The window
// starts at sample `left` of row `top`.
DEVICE uint32_t rank_in_doubles(const MatchParams& p, uint32_t left, uint32_t top) {
  double numerator = 0, energy = 0, pattern_energy = 0;
#pragma unroll 1
  for (uint32_t channel = 0; channel < p.channels; ++channel) {
    const double level = sample<float>(p.source, left + channel, top);
    const double pattern_level = sample<float>(p.pattern, channel, 0);
    double main = 0, values = 0, squares = 0, pattern_values = 0, pattern_squares = 0;
#pragma unroll 1
    for (uint32_t y = 0; y < p.pattern.height; ++y) {
#pragma unroll 1
      for (uint32_t x = channel; x < p.pattern.width; x += p.channels) {
        const double a = sample<float>(p.source, left + x, top + y) - level;
        const double b = sample<float>(p.pattern, x, y) - pattern_level;
        main = fma(a, b, main);
        values += a, squares = fma(a, a, squares);
        pattern_values += b, pattern_squares = fma(b, b, pattern_squares);
      }
    }
    numerator += p.doubles.area * main - values * pattern_values;
    energy += p.doubles.area * squares - values * values;
    pattern_energy += p.doubles.area * pattern_squares - pattern_values * pattern_values;
  }
  const float score = normalise(numerator, energy, Energy<double>::of(pattern_energy));
  return energy > 0 && pattern_energy > 0 ? rank_of(false, within_one(score)) : 0;
}
