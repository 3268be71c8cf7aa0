// The measures by which a window is scored. Each provides
//   add(source, pattern, sum)       which adds one word of the source and one of the template to
//                                   the window's main sum (of products or squared differences),
//   terms(p, window, summary, ...)  which computes the window's Terms from its sums and the
//                                   template's,
//   score(p, terms, energy)         which computes the score from those and the template's energy.
#pragma once

#include "matching/normalise.cuh"
#include "matching/words.cuh"

template <class Total>
struct Window {
  Total main, squares;
  // The sum of the samples. Only a centred measure (one that subtracts the means) uses it.
  Total values;
};

// The statistics of one channel of the template.
template <class T, class Total>
struct Summary {
  // Only sums in integers use these.
  Total count, values, squares;
  // For a pivoted measure: the value that is subtracted from the template, and the mean of what
  // remains.
  Real<T> centre, residue;
  Energy<Real<T>> energy;
  // Whether the template has samples whose squares could overflow or underflow.
  bool is_extreme;
};

// A score's numerator, and the window's energy, which goes under the root in the denominator.
template <class R>
struct Terms {
  R numerator, energy;
  // The window's sum, assuming that the window is flat. Only the correlation coefficient uses it.
  R flat_sum;
};

// Sums in integers are exact: those of bytes, and all those of the tensor kernel.
template <class Total>
constexpr bool IS_EXACT = std::is_integral_v<Total>;

// Returns the full product. This takes half the instructions of a signed multiplication in C++.
DEVICE unsigned __int128 wide_product(int64_t a, int64_t b) {
  const uint64_t high = __umul64hi(a, b) - (a >> 63 & b) - (b >> 63 & a);
  return (unsigned __int128)high << 64 | uint64_t(a) * uint64_t(b);
}

// Returns count * products - a * b, which is `count` times the sum of products about the means.
template <class T, class Total>
DEVICE float about_means(Total count, Total products, Total a, Total b) {
  if (sizeof(Total) == 4 || IS_BYTE<T> && count <= MOST_WORD_TERMS) {
    // This is below 2^48, so it takes only two pieces to give the same float as `to_float`.
    using Narrow = If<std::is_signed_v<T>, int32_t, uint32_t>;
    const int64_t sum = int64_t(Narrow(count)) * Narrow(products) - int64_t(Narrow(a)) * Narrow(b);
    return fmaf(int32_t(sum >> 24), 0x1p24f, int32_t(sum) & 0xffffff);
  }
  return to_float(int128_t(wide_product(count, products) - wide_product(a, b)));
}

template <class T>
struct Correlation {
  using Element = T;
  static constexpr bool CENTRED = false, IS_DISTANCE = false;

  static DEVICE Word<T> add(Word<T> source, Word<T> pattern, Word<T> sum) {
    return add_products(source, pattern, sum);
  }

  template <class Total>
  static DEVICE Terms<Real<T>> terms(const MatchParams&, Window<Total> window,
                                     const Summary<T, Total>&, Real<T>) {
    if constexpr (IS_EXACT<Total>) {
      return {to_float(window.main), to_float(window.squares)};
    } else {
      return {window.main, window.squares};
    }
  }

  static DEVICE Real<T> score(const MatchParams&, Terms<Real<T>> terms, Energy<Real<T>> pattern) {
    return within_one(normalise(terms.numerator, terms.energy, pattern));
  }
};

// In floating point, the squared differences are summed directly. The expanded form, which is the
// two energies minus twice the products, would cancel just where the match is good. Integers use
// the expanded form, because it is exact for them.
template <class T>
struct Distance {
  using Element = T;
  static constexpr bool CENTRED = false, IS_DISTANCE = true;

  static DEVICE Word<T> add(Word<T> source, Word<T> pattern, Word<T> sum) {
    if constexpr (IS_BYTE<T>) {
      return add_products(source, pattern, sum);
    } else {
      return add_products(source - pattern, source - pattern, sum);
    }
  }

  template <class Total>
  static DEVICE Terms<Real<T>> terms(const MatchParams&, Window<Total> window,
                                     const Summary<T, Total>& pattern, Real<T>) {
    if constexpr (IS_EXACT<Total>) {
      using Sum = If<sizeof(Total) == 4, uint32_t, Total>;
      return {to_float(Sum(window.squares) + Sum(pattern.squares) - 2 * Sum(window.main)),
              to_float(window.squares)};
    } else {
      return {window.main, window.squares};
    }
  }

  static DEVICE Real<T> score(const MatchParams&, Terms<Real<T>> terms, Energy<Real<T>> pattern) {
    const bool is_black = terms.energy * pattern.fraction == 0;
    const Real<T> ratio = normalise(terms.numerator, terms.energy, pattern);
    return is_black ? terms.numerator * Ends<Real<T>>::TOP : ratio;
  }
};

// Returns the coefficient for a flat (constant) template or window. NPP gives the type's maximum
// where it finds no variance, and about 0 where its mean of a flat window has a rounding error.
template <class R>
DEVICE R flat_score(const MatchParams& p, bool is_template_flat, R sum) {
  const auto& [area, per_pixel, most_exact_sum] = area_in<R>(p);
  const bool is_exact =
      fabs(sum) <= most_exact_sum && add_products(sum * per_pixel, area, -sum) == 0;
  return is_template_flat || is_exact ? Ends<R>::GREATEST_FINITE : 0;
}

// Returns the sum of a flat floating-point window. Only a window of whole numbers can count as
// exact, so any other level gives infinity.
template <class R>
DEVICE R flat_sum(const MatchParams& p, R level) {
  return level == rint(level) ? level * area_in<R>(p).area : Ends<R>::TOP;
}

// The correlation coefficient. In floating point, the sums are of offsets from a "pivot": a value
// near the window's mean, so that a large common offset costs no precision. Integers are summed
// unchanged, and each term is multiplied by the pixel count, which keeps it an integer.
template <class T>
struct Coefficient : Correlation<T> {
  static constexpr bool CENTRED = true;

  template <class Total>
  static DEVICE Terms<Real<T>> terms(const MatchParams& p, Window<Total> window,
                                     const Summary<T, Total>& pattern, Real<T> pivot) {
    if constexpr (IS_EXACT<Total>) {
      return {about_means<T>(pattern.count, window.main, window.values, pattern.values),
              about_means<T>(pattern.count, window.squares, window.values, window.values),
              to_float(window.values)};
    } else {
      const Real<T> mean = window.values * area_in<Real<T>>(p).per_pixel;
      return {add_products(-window.values, pattern.residue, window.main),
              add_products(-window.values, mean, window.squares), flat_sum(p, pivot)};
    }
  }

  static DEVICE Real<T> score(const MatchParams& p, Terms<Real<T>> terms, Energy<Real<T>> pattern) {
    const Real<T> if_flat = flat_score(p, pattern.fraction == 0, terms.flat_sum);
    const Real<T> ratio = Correlation<T>::score(p, terms, pattern);
    return terms.energy * pattern.fraction <= 0 ? if_flat : ratio;
  }
};

// The unnormalised cross-correlation uses the Correlation kernels, and skips their division.
template <class Measure>
DEVICE bool is_plain_sum(const MatchParams& p) {
  return !Measure::CENTRED && !Measure::IS_DISTANCE && !p.normalised;
}

template <class Measure>
constexpr bool IS_PIVOTED = Measure::CENTRED && !IS_BYTE<typename Measure::Element>;

template <class Measure, class Total, class T = typename Measure::Element>
DEVICE Summary<T, Total> exact_summary(Total count, Total values, Total squares) {
  Summary<T, Total> summary{count, values, squares};
  summary.energy = Energy<float>::of(
      Measure::CENTRED ? about_means<T>(count, squares, values, values) : to_float(squares));
  return summary;
}

// Builds a Summary from the sums of the template's offsets from `centre`, and of their squares. The
// centre is 0 unless the measure is pivoted. The energy takes the same arithmetic as a window's, so
// a copy of the template scores exactly 1 if it is summed in the same order.
template <class Measure, class Total, class T = typename Measure::Element>
DEVICE Summary<T, Total> summary_of(const MatchParams& p, Real<T> centre, Total values,
                                    Total squares) {
  if constexpr (IS_EXACT<Total>) {
    return exact_summary<Measure, Total>(p.pixels, values, squares);
  } else {
    Summary<T, Total> summary{};
    summary.centre = centre, summary.residue = values * area_in<Total>(p).per_pixel;
    const Window<Total> own{squares, squares, values};
    summary.energy = Energy<Total>::of(Measure::terms(p, own, summary, centre).energy);
    return summary;
  }
}

// Converts a score to 8u. The score is truncated first, unless it is scaled up. A score that is
// within rounding error of the next integer counts as that integer.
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
