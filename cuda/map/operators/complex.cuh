// Products, quotients, roots and moduli of complex numbers.
#pragma once

#include "map/floats.cuh"
#include "map/operator.cuh"

template <class F>
DEVICE Complex<F> product(Complex<F> a, Complex<F> b) {
  return {fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re)};
}

// Returns the exact product, in parts of twice the width. One imaginary part does not fit, that of
// four most negative operands. It is reduced by 1, which changes the result at no scale factor.
template <class P, class Wide = If<sizeof(P) == 2, int32_t, int64_t>>
DEVICE Complex<Wide> exact_product(Complex<P> a, Complex<P> b) {
  using Bits = std::make_unsigned_t<Wide>;
  const Wide im = Bits(Wide(a.re) * b.im) + Bits(Wide(a.im) * b.re);
  return {Wide(a.re) * b.re - Wide(a.im) * b.im,
          im == Ends<Wide>::LEAST_FINITE ? Ends<Wide>::GREATEST_FINITE : im};
}

template <class T>
struct MulExactly : ByScale<Maps<Takes::Elements, T, T, T>> {
  static DEVICE T apply(const Settings& settings, T a, T b) {
    const auto exact = exact_product(a, b);
    return {scaled_exactly<Part<T>>(exact.re, settings.scale),
            scaled_exactly<Part<T>>(exact.im, settings.scale)};
  }
};

// NPP multiplies 16sc in floats, unless the scale factor is 0.
template <class T>
struct MulComplex : ByScale<Maps<Takes::Elements, T, T, T>, !IS_FLOAT<T>> {
  static DEVICE auto apply(const Settings& settings, T a, T b) {
    if constexpr (IS_FLOAT<T>) {
      return product(a, b);
    } else {
      return settings.scale == 0 ? in_floats(exact_product(a, b))
                                 : product(in_floats(a), in_floats(b));
    }
  }
};

template <class T>
struct MulRealComplex : ByScale<Maps<Takes::Elements, T, Part<T>, T>, !IS_FLOAT<T>> {
  static DEVICE T apply(const Settings& settings, Working<Part<T>> a, T b) {
    return {outcome<Part<T>>(a * b.re, settings), outcome<Part<T>>(a * b.im, settings)};
  }
};

template <class T>
struct AddComplexProduct : Maps<Takes::Elements, T, T, T, T> {
  static DEVICE T apply(const Settings&, T a, T b, T c) {
    // In this order, the same products are fused as in NPP.
    const T term = product(b, a);
    return {term.re + c.re, term.im + c.im};
  }
};

template <class T>
struct DivComplex : Maps<Takes::Elements, T, T, T> {
  static DEVICE T apply(const Settings&, T a, T b) {
    const Balanced<Part<T>> top(a.re, a.im), bottom(b.re, b.im);
    const T above = product(T{bottom.x, -bottom.y}, T{top.x, top.y});
    // Scaling factors that cancel are left out, because applying the first alone could overflow or
    // underflow.
    const bool cancel = top.factor == bottom.factor;
    const Part<T> first = cancel ? 1 : bottom.factor, second = cancel ? 1 : top.inverse;
    return {balanced_quotient(above.re, bottom.squares()) * first * second,
            balanced_quotient(above.im, bottom.squares()) * first * second};
  }
};

// With a scale factor of 0, the quotient is computed exactly and truncated. Division by zero gives
// 0.
template <class T>
struct DivComplexInteger : ByScale<Maps<Takes::Elements, T, T, T>> {
  static DEVICE Complex<float> apply(const Settings& settings, T a, T b) {
    if (settings.scale != 0) {
      const Complex<float> divisor = in_floats(b);
      const auto above = product({divisor.re, -divisor.im}, in_floats(a));
      return {quotient<true>(above.re, squares(divisor)),
              quotient<true>(above.im, squares(divisor))};
    }
    const uint32_t below = max(uint32_t(b.re * b.re) + b.im * b.im, 1u);
    // This is slightly too small, so that an estimate falls short of its quotient by at most 1.
    const float reciprocal = rough_reciprocal(below) * (1 - 0x1p-21f);
    const auto part = [&](uint32_t above) {
      // A quotient is below 2^16, so adding 2^23 leaves it in the low bits of the float.
      const uint32_t size = magnitude(above);
      const float shifted = __fmaf_rz(size, reciprocal, 0x1p23f);
      const bool is_short = size - (__float_as_uint(shifted) & 0xffff) * below >= below;
      const float whole = shifted - (is_short ? 0x1p23f - 1 : 0x1p23f);
      // The only one of these sums that does not fit in an int is +2^31.
      return above > 0x80000000 ? -whole : whole;
    };
    return {part(uint32_t(a.re * b.re) + a.im * b.im), part(a.im * b.re - a.re * b.im)};
  }
};

// Builds the square root of `square` from the magnitudes of its larger and its smaller part. As in
// NPP, -0 counts as positive.
template <class F, class T>
DEVICE Complex<F> oriented(F larger, F smaller, T square) {
  const F re = square.re < 0 ? smaller : larger, im = square.re < 0 ? larger : smaller;
  return {re, square.im < 0 ? -im : im};
}

template <class T>
struct SqrtComplex : Maps<Takes::Elements, T, T> {
  static DEVICE T apply(const Settings&, T a) {
    using F = Part<T>;
    const Balanced<F> z(a.re, a.im);
    constexpr F ROOT = Balanced<F>::ROOT_OF_STEP;
    const F back = z.factor == 1 ? 1 : z.factor < 1 ? ROOT : 1 / ROOT;
    const F larger = balanced_root((z.modulus() + fabs(z.x)) / 2) * back;
    const bool is_plain = larger != 0 && !isinf(a.im);
    return oriented(larger, is_plain ? fabs(a.im) / (2 * larger) : larger, a);
  }
};

// NPP computes the root's smaller part from a difference. That is too imprecise to be scaled up, so
// for a negative scale factor this uses a quotient instead.
template <class T>
struct SqrtComplexInteger : ByScale<Maps<Takes::Elements, T, T>> {
  static DEVICE Complex<float> apply(const Settings& settings, T a) {
    const float size = modulus(a), along = fabsf(in_floats(a).re);
    const float larger = root_or_zero((size + along) / 2);
    const float smaller = settings.scale < 0 ? quotient<true>(fabsf(in_floats(a).im), 2 * larger)
                                             : root_or_zero((size - along) / 2);
    return oriented(larger, smaller, a);
  }
};

template <class F>
struct Magnitude : Maps<Takes::Elements, F, Complex<F>> {
  static DEVICE F apply(const Settings&, Complex<F> a) {
    const Balanced<F> z(a.re, a.im);
    return z.modulus() * z.inverse;
  }
};

template <class F>
struct MagnitudeSquared : Maps<Takes::Elements, F, Complex<F>> {
  static DEVICE F apply(const Settings&, Complex<F> a) { return squares(a); }
};
