// The infinity norm.
#pragma once

#include "operators/extremes.cuh"
#include "reduce/outputs.cuh"

template <class Float>
struct NormInf {
  using Element = Float;
  using Partial = Max<Float>;
  static DEVICE Partial lift(Float element) { return {fabs(element)}; }
  static DEVICE void finish(Partial total, Outputs outputs) {
    // It is still minus infinity only if every element was NaN.
    outputs.store<Float>(0, total.value < 0 ? NAN : total.value);
  }
};

template <>
struct NormInf<Npp16s> : Extremes<Npp16s> {
  static DEVICE void finish(Partial total, Outputs outputs) {
    outputs.convert(0, max(-total.first.value, total.second.value));
  }
};

template <>
struct NormInf<Npp32fc> {
  using Element = Npp32fc;
  using Partial = Max<double>;
  // The square of any 32-bit modulus fits a double. Both products are exact, so fusing one
  // changes no bit.
  static DEVICE Partial lift(Npp32fc element) {
    const double re = element.re, im = element.im;
    return {fma(re, re, im * im)};
  }
  static DEVICE void finish(Partial total, Outputs outputs) {
    outputs.store<float>(0, sqrt(total.value));
  }
};

// The square of a 64-bit modulus, which needs more exponent than a double has. The parts were
// divided by 2^exponent first: 2^0, or another power for tiny and for huge ones.
struct ScaledSquare {
  int exponent = INT32_MIN;
  double square = -INFINITY;

  DEVICE void join(ScaledSquare next) {
    if (next.exponent > exponent || (next.exponent == exponent && next.square > square)) {
      *this = next;
    }
  }
  DEVICE void join_warp() {
    const int top = warp_max(exponent);
    *this = {top, warp_max(exponent == top ? square : -INFINITY)};
  }
};

template <>
struct NormInf<Npp64fc> {
  using Element = Npp64fc;
  using Partial = ScaledSquare;

  static DEVICE Partial lift(Npp64fc element) {
    const auto square = [&](double scale) {
      const double re = element.re * scale, im = element.im * scale;
      return re * re + im * im;
    };
    const double plain = element.re * element.re + element.im * element.im;
    // The high word tells the range without the slow 64-bit pipe of smaller GPUs. A NaN is past it.
    constexpr unsigned TINY = (1023 - 900) << 20, VAST = (1023 + 900) << 20;
    const unsigned high = __double2hiint(plain);
    if (high - TINY < VAST - TINY) return {0, plain};
    if (isnan(plain)) return {};
    return {high < TINY ? -600 : 600, square(high < TINY ? 0x1p600 : 0x1p-600)};
  }

  static DEVICE void finish(Partial total, Outputs outputs) {
    const double scale = total.exponent < 0 ? 0x1p-600 : total.exponent > 0 ? 0x1p600 : 1;
    outputs.store<double>(0, sqrt(total.square) * scale);
  }
};
