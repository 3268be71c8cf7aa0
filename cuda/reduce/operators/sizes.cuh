// The magnitude ("size") of an element, and of the difference of two elements. A magnitude is an
// unsigned for integers of up to 32 bits, and a float or a double for other real types. For complex
// types it is kept squared.
#pragma once

#include "reduce/operator.cuh"
#include "reduce/operators/newton.cuh"

// The square of a modulus.
struct Square {
  double value;
};

// The square of a modulus that may lie outside a double's range. The parts were divided by
// 2^exponent before they were squared. The exponent is 0, except for tiny and for huge values.
struct ScaledSquare {
  static constexpr int STEP = 600;
  int exponent = -STEP;
  double value = 0;

  static DEVICE ScaledSquare of(double re, double im) {
    const double plain = re * re + im * im;
    // Testing only the high word avoids the slow FP64 pipeline of smaller GPUs. A NaN counts as
    // huge.
    constexpr unsigned TINY = (1023 - 900) << 20, VAST = (1023 + 900) << 20;
    const unsigned high = __double2hiint(plain);
    if (high - TINY < VAST - TINY) return {0, plain};
    const double scale = high < TINY ? 0x1p600 : 0x1p-600;
    re *= scale, im *= scale;
    return {high < TINY ? -STEP : STEP, re * re + im * im};
  }
};

DEVICE double to_double(float size) { return size; }
DEVICE double to_double(unsigned size) {
  // This is faster than the conversion instruction: the double 2^52 + size has `size` as its low
  // word.
  return __hiloint2double(0x43300000, size) - 0x1p52;
}
DEVICE double to_double(Square size) { return root(size.value); }
DEVICE double to_double(ScaledSquare size) {
  return root(size.value) * __hiloint2double((1023 + size.exponent) << 20, 0);
}

template <class T>
DEVICE auto distance(Register<T> a, Register<T> b) {
  if constexpr (IS_COMPLEX<T>) {
    const double re = to_double(distance<Part<T>>(a.re, b.re)),
                 im = to_double(distance<Part<T>>(a.im, b.im));
    if constexpr (std::is_same_v<T, Npp64fc>) {
      return ScaledSquare::of(re, im);
    } else {
      return Square{fma(re, re, im * im)};
    }
  } else if constexpr (IS_FLOAT<T>) {
    return fabs(double(a) - double(b));
  } else if constexpr (sizeof(T) == 8) {
    return double(uint64_t(max(a, b)) - uint64_t(min(a, b)));
  } else if constexpr (std::is_same_v<T, Npp32u>) {
    return __usad(a, b, 0);
  } else {
    return __sad(a, b, 0);
  }
}

template <class T>
DEVICE auto size_of(Register<T> a) {
  if constexpr (IS_FLOAT<T> && !IS_COMPLEX<T>) {
    return fabs(a);
  } else if constexpr (std::is_unsigned_v<T>) {
    return unsigned(a);
  } else {
    return distance<T>(a, {});
  }
}

// The views that select what a norm measures. In each, of(sample) returns one magnitude, and
// of(lanes, word) returns a word of packed magnitudes, with 0 for masked-out elements.
template <class T>
struct OfFirst : Unary<T> {
  static DEVICE auto of(const Sample<T>& sample) { return size_of<T>(sample.a); }
  template <class L>
  static DEVICE uint32_t of(const L& lanes, int word) {
    return of_packed(lanes.a.at[word]) & lanes.kept_bits(word);
  }
  static DEVICE uint32_t of_packed(uint32_t word) {
    return std::is_signed_v<T> ? distances<T>(word, 0) : word;
  }
};

template <class T>
struct OfSecond : Binary<T> {
  static DEVICE auto of(const Sample<T>& sample) { return size_of<T>(sample.b); }
  template <class L>
  static DEVICE uint32_t of(const L& lanes, int word) {
    return OfFirst<T>::of_packed(lanes.b.at[word]) & lanes.kept_bits(word);
  }
};

template <class T>
struct OfDifference : Binary<T> {
  static DEVICE auto of(const Sample<T>& sample) { return distance<T>(sample.a, sample.b); }
  template <class L>
  static DEVICE uint32_t of(const L& lanes, int word) {
    return distances<T>(lanes.a.at[word], lanes.b.at[word]) & lanes.kept_bits(word);
  }
};

// The running maximum of magnitudes. A NaN never replaces it.
template <class Size>
struct Largest : Max<Size> {
  static DEVICE Largest of(Size size) { return {{size}}; }
  // For floats, this returns NaN if there were no magnitudes or if all of them were NaN.
  DEVICE auto size() const {
    if constexpr (IS_FLOAT<Size>) {
      return this->value < 0 ? Size(NAN) : this->value;
    } else {
      return int64_t(this->value);
    }
  }
};

template <>
struct Largest<Square> : Max<double> {
  static DEVICE Largest of(Square size) { return {{size.value}}; }
  DEVICE double size() const { return sqrt(value); }
};

template <>
struct Largest<ScaledSquare> {
  static constexpr bool IS_QUICK = true;
  ScaledSquare square{-ScaledSquare::STEP, -INFINITY};

  static DEVICE Largest of(ScaledSquare size) {
    return isnan(size.value) ? Largest{} : Largest{size};
  }
  DEVICE double size() const { return square.value < 0 ? NAN : to_double(square); }

  DEVICE void join(const Largest& next) {
    const int difference = next.square.exponent - square.exponent;
    if (difference > 0 || (difference == 0 && next.square.value > square.value)) *this = next;
  }
  DEVICE void join_warp() {
    const int top = warp_best<false>(square.exponent);
    square = {top, warp_best<false>(square.exponent == top ? square.value : -INFINITY)};
  }
};
