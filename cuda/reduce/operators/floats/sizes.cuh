// Magnitudes in pairs of floats, and the norms and the relative errors that are made of them. As in
// operators/sizes.cuh, the magnitude of a complex number is kept squared.
#pragma once

#include "reduce/operators/floats/sums.cuh"
#include "reduce/operators/sizes.cuh"

// Whether the operators measure a type in doubles although its parts have at most 32 bits.
template <class T>
constexpr bool MEASURED_IN_DOUBLES = sizeof(Part<T>) <= 4 && (IS_FLOAT<T> || IS_COMPLEX<T>);

// Returns a - b or b - a, exactly. The difference of 16-bit integers is a single float.
template <class T>
DEVICE auto gap(Register<T> a, Register<T> b) {
  if constexpr (IS_FLOAT<T>) {
    return two_sum(a, -b);
  } else if constexpr (IS_PACKED<T>) {
    return float(a - b);
  } else {
    return pair_of(distance<T>(a, b));
  }
}

// Returns the magnitude of a real element, exactly.
template <class T>
DEVICE auto gap(Register<T> a) {
  if constexpr (IS_FLOAT<T> || IS_PACKED<T>) {
    return fabsf(float(a));
  } else {
    return pair_of(size_of<T>(a));
  }
}

DEVICE FloatPair pair_of(FloatPair x) { return x; }
DEVICE float magnitude(float x) { return fabsf(x); }

// Returns the magnitude of one element, or of the difference of two.
template <class T, class... Elements>
DEVICE FloatPair size_in_floats(Elements... elements) {
  if constexpr (IS_COMPLEX<T>) {
    return normalised(square(gap<Part<T>>(elements.re...)) + square(gap<Part<T>>(elements.im...)));
  } else {
    return pair_of(magnitude(gap<T>(elements...)));
  }
}

// Calls `measure` with the elements of `sample` that View measures.
template <class View, class T, class Measure>
DEVICE FloatPair viewed(const Sample<T>& sample, Measure measure) {
  if constexpr (std::is_same_v<View, OfDifference<T>>) {
    return measure(sample.a, sample.b);
  } else {
    return measure(std::is_same_v<View, OfFirst<T>> ? sample.a : sample.b);
  }
}

// The keys of an infinity norm.
template <class View, class T = typename View::A>
struct Sizes : View {
  static DEVICE FloatPair key(const Sample<T>& sample) {
    return viewed<View>(sample, [](auto... elements) { return size_in_floats<T>(elements...); });
  }
};

// The terms of an L1 norm, given Sizes, or of a sum of relative errors, given RelativeErrors.
template <class Keys, class T = typename Keys::A>
struct Moduli : Keys {
  static DEVICE FloatPair term(const Sample<T>& sample) {
    return IS_COMPLEX<T> ? root(Keys::key(sample)) : Keys::key(sample);
  }
};

// The terms of an L2 norm.
template <class View, class T = typename View::A>
struct Squares : View {
  static DEVICE FloatPair term(const Sample<T>& sample) {
    if constexpr (IS_COMPLEX<T>) {
      return Sizes<View>::key(sample);
    } else {
      return viewed<View>(sample, [](auto... elements) { return square(gap<T>(elements...)); });
    }
  }
};

// Compares normalised pairs.
DEVICE bool operator>(FloatPair a, FloatPair b) {
  return (a.high > b.high) | ((a.high == b.high) & (a.low > b.low));
}

// The keys of a maximum relative error. A key is NaN if floats cannot compute it.
template <class T>
struct RelativeErrors : Binary<T> {
  static DEVICE FloatPair key(const Sample<T>& sample) {
    const FloatPair error = size_in_floats<T>(sample.a, sample.b);
    FloatPair ratio;
    if constexpr (IS_COMPLEX<T> || std::is_same_v<decltype(gap<Part<T>>({})), FloatPair>) {
      const FloatPair a = size_in_floats<T>(sample.a), b = size_in_floats<T>(sample.b);
      const FloatPair size = a > b ? a : b;
      ratio = quotient(error, size, reciprocal(max(size.high, LEAST_SAFE / 4)));
    } else {
      const float size = max(gap<T>(sample.a), gap<T>(sample.b));
      ratio = quotient(error, size, reciprocal(max(size, LEAST_SAFE / 4)));
    }
    // The size is at least a quarter of the error. One that is too large to invert gives a ratio
    // of 0.
    const bool is_lost = error.high != 0 && min(error.high, ratio.high) < LEAST_SAFE;
    return {IS_FLOAT<T> && is_lost ? NAN : ratio.high, ratio.low};
  }
};

// The sample with the largest key so far. Op measures that one sample in doubles in the end, so the
// result has a double's precision unless two keys all but tie.
template <class Op>
struct Witness {
  static constexpr bool IS_QUICK = true;
  FloatPair key{-1, 0};
  Register<typename Op::A> a{}, b{};

  DEVICE void join(const Witness& next) {
    if (next.key > key) *this = next;
  }

  DEVICE void join_warp() {
    const bool is_high = key.high == warp_best<false>(key.high);
    const float low = is_high ? max(key.low, -INFINITY) : -INFINITY;
    const bool is_best = is_high & (low == warp_best<false>(low));
    const int lane = __ffs(__ballot_sync(WHOLE_WARP, is_best)) - 1;
    auto words = reinterpret<Array<uint32_t, sizeof(Witness) / 4>>(*this);
    for (uint32_t& word : words.at) word = __shfl_sync(WHOLE_WARP, word, lane);
    *this = reinterpret<Witness>(words);
  }
};

template <class Op>
DEVICE bool is_trusted(const Witness<Op>& partial) {
  return is_safe(partial.key.high);
}

template <class Op>
DEVICE auto in_doubles(const Witness<Op>& partial) {
  return partial.key.high < 0 ? typename Op::Partial{} : Op::lift({partial.a, partial.b});
}

// The form in floats of Op, which finds a maximum. Keys::key(sample) orders the samples as Op does.
template <class Op, class Keys, class T = typename Keys::A>
struct LargestOfPairs : Keys {
  using Partial = Witness<Op>;

  // A NaN becomes infinity, so that it wins and the result is not trusted.
  static DEVICE Partial lift(const Sample<T>& sample) {
    const FloatPair key = Keys::key(sample);
    const float high = IS_FLOAT<T> ? min(key.high, INFINITY) : key.high;
    return {{high, key.low}, sample.a, Keys::TWO ? sample.b : Register<T>{}};
  }
};
