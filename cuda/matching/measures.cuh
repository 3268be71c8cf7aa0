// The measures. Each says what a word of the source and one of the template add to a window's main
// sum, and makes the score from the window's sums and the template's.
#pragma once

#include "matching/words.cuh"

template <class Total>
struct Window {
  Total main, squares;
  // Only a centred measure has this one.
  Total values;
};

// What is known of one channel of the template.
template <class T, class Total>
struct Summary {
  // Only bytes have these.
  Total count, values, squares;
  // What is taken from a centred template of floats, and the mean of what is left.
  Real<T> centre, residue;
  // One over its factor of the score's denominator.
  Real<T> scale;
};

DEVICE float inverse_root(float x) { return rsqrtf(x); }
DEVICE double inverse_root(double x) { return rsqrt(x); }

template <class T>
struct Correlation {
  using Element = T;
  static constexpr bool CENTRED = false;

  static DEVICE Word<T> add(Word<T> source, Word<T> pattern, Word<T> sum) {
    return add_products(source, pattern, sum);
  }

  template <class Total>
  static DEVICE Real<T> score(const MatchParams& p, Window<Total> window,
                              const Summary<T, Total>& pattern, Real<T>) {
    const Real<T> products = window.main;
    const Real<T> ratio = products * inverse_root(Real<T>(window.squares)) * pattern.scale;
    return p.normalised ? ratio : products;
  }
};

// Floats sum the squared differences themselves, since the energies less twice the products would
// cancel just where the match is good. For bytes that form is exact.
template <class T>
struct Distance {
  using Element = T;
  static constexpr bool CENTRED = false;

  static DEVICE Word<T> add(Word<T> source, Word<T> pattern, Word<T> sum) {
    if constexpr (IS_BYTE<T>) {
      return add_products(source, pattern, sum);
    } else {
      return add_products(source - pattern, source - pattern, sum);
    }
  }

  template <class Total>
  static DEVICE Real<T> score(const MatchParams&, Window<Total> window,
                              const Summary<T, Total>& pattern, Real<T>) {
    Real<T> distance = window.main;
    if constexpr (IS_BYTE<T>) {
      using Sum = If<IS_FLOAT<Total>, Total, uint32_t>;
      distance = Sum(window.squares) + Sum(pattern.squares) - 2 * Sum(window.main);
    }
    return distance * inverse_root(Real<T>(window.squares)) * pattern.scale;
  }
};

// Whether NPP finds no variance in a flat window of whole numbers with this sum. Where its mean is
// off by a rounding, its coefficient is near 0 instead of the greatest value.
template <class R>
DEVICE bool has_exact_mean(const MatchParams& p, R sum) {
  const R mean = sum * R(p.per_pixel);
  return fabs(sum) <= R(p.most_exact_sum) && add_products(mean, R(p.area), -sum) == 0;
}

// Floats are summed as offsets from a `pivot`. Bytes are summed as they are, and each term of the
// score is multiplied by the count, which keeps it whole.
template <class T>
struct Coefficient : Correlation<T> {
  static constexpr bool CENTRED = true;

  template <class Total>
  static DEVICE Real<T> score(const MatchParams& p, Window<Total> window,
                              const Summary<T, Total>& pattern, Real<T> pivot) {
    Real<T> covariance, variance;
    // The sum of the window if it is flat.
    Real<T> sum;
    if constexpr (IS_BYTE<T>) {
      using Wide = If<IS_FLOAT<Total>, Total, int64_t>;
      const Wide count = pattern.count, values = window.values;
      covariance = count * window.main - values * pattern.values;
      variance = count * window.squares - values * values;
      sum = window.values;
    } else {
      const Real<T> mean = window.values * Real<T>(p.per_pixel);
      covariance = add_products(-window.values, pattern.residue, window.main);
      variance = add_products(-window.values, mean, window.squares);
      sum = pivot == rint(pivot) ? pivot * Real<T>(p.area) : Ends<Real<T>>::TOP;
    }
    constexpr Real<T> TOP = Ends<Real<T>>::TOP, GREATEST = Ends<Real<T>>::GREATEST_FINITE;
    const Real<T> scale = inverse_root(variance) * pattern.scale;
    const Real<T> if_flat = pattern.scale == TOP || has_exact_mean(p, sum) ? GREATEST : 0;
    return scale == TOP ? if_flat : covariance * scale;
  }
};

template <class Measure>
constexpr bool IS_PIVOTED = Measure::CENTRED && !IS_BYTE<typename Measure::Element>;

// From the sums of a template's offsets from `pivot`, which is 0 unless the measure is pivoted.
template <class Measure, class Total, class T = typename Measure::Element>
DEVICE Summary<T, Total> summary_of(const MatchParams& p, double pivot, double values,
                                    double squares) {
  Summary<T, Total> summary{};
  double energy = squares;
  if constexpr (IS_BYTE<T>) {
    summary.count = p.area, summary.values = values, summary.squares = squares;
    if (Measure::CENTRED) energy = p.area * squares - values * values;
  } else if constexpr (Measure::CENTRED) {
    const double mean = values * p.per_pixel;
    summary.centre = pivot + mean;
    summary.residue = pivot - summary.centre + mean;
    energy = fma(-values, mean, squares);
  }
  summary.scale = inverse_root(energy);
  return summary;
}

// A score is cut to a whole number unless it is scaled up. One that is within rounding of the next
// whole number counts as that, so a perfect match is 1.
DEVICE Npp8u to_byte(float score, float scale) {
  const float kept = scale > 1 ? score : truncf(score * (1 + 0x1p-20f));
  return min(__float2uint_rn(kept * scale), 255u);
}

// Writes the first `count` scores downwards from (x, y).
template <class T, int ROWS>
DEVICE void write_scores(const MatchParams& p, uint32_t x, uint32_t y,
                         const Real<T> (&scores)[ROWS], uint32_t count) {
  const auto write = [&](auto convert) {
    using Out = decltype(convert(scores[0]));
    uintptr_t address = address_of<Out>(p.scores, x, y);
    unrolled<ROWS>([&](uint32_t row) {
      const Out value = convert(scores[row]);
      if (row < count) global<Out>(address) = value;
      address += p.scores.step;
    });
  };
  if (std::is_same_v<T, Npp8u> && p.writes_bytes) {
    write([&](float score) { return to_byte(score, p.byte_scale); });
  } else {
    write([](Real<T> score) { return score; });
  }
}
