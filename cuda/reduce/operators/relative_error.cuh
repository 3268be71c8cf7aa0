// The maximum and the mean of the relative error |a - b| / max(|a|, |b|), where 0/0 is 0.
//
// For the narrow types, a double-precision division per element would be slower than the memory
// traffic, so each of those types avoids it in its own way.
#pragma once

#include "reduce/operators/sizes.cuh"

// The numerator and the denominator of a relative error. `size` is 0 only if `error` is 0 too.
template <class Size>
struct Ratio {
  Size error, size;
};

template <class T>
DEVICE auto ratio_of(const Sample<T>& sample) {
  const auto error = distance<T>(sample.a, sample.b);
  const auto a = size_of<T>(sample.a), b = size_of<T>(sample.b);
  if constexpr (std::is_same_v<T, Npp64fc>) {
    return Ratio<double>{to_double(error), max(to_double(a), to_double(b))};
  } else if constexpr (IS_COMPLEX<T>) {
    return Ratio<Square>{error, {max(a.value, b.value)}};
  } else {
    return Ratio<std::remove_const_t<decltype(error)>>{error, max(a, b)};
  }
}

// Like ratio_of, but in floats and for one byte of two packed words. It needs no conversion
// instruction: a byte placed in the low mantissa bits of 2^23 gives the float 2^23 + byte.
template <class T>
DEVICE Ratio<float> ratio_of_bytes(uint32_t a, uint32_t b, int byte) {
  const auto raised = [&](uint32_t word) {
    return __uint_as_float(permute(word ^ BIAS<T>, 0x4b000000, 0x7440 + byte));
  };
  const float x = raised(a), y = raised(b), zero = 0x1p23f + (BIAS<T> & 0xff);
  return {fabsf(x - y),
          std::is_signed_v<T> ? max(fabsf(x - zero), fabsf(y - zero)) : max(x, y) - zero};
}

// Returns 1/x to within one ulp, for a normal x. A full division would spend as much time again on
// special cases.
DEVICE float reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

DEVICE double reciprocal(double x) {
  double rough;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
  const double error = fma(-x, rough, 1.);
  return fma(rough, fma(error, error, error), rough);
}

DEVICE double reciprocal_root(double x) {
  double rough;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
  const double error = fma(-x * rough, rough, 1.);
  return fma(rough * error, fma(error, 0.375, 0.5), rough);
}

// The maximum relative error of bytes. Distinct ratios of bytes differ by at least 1/65025, so a
// float is precise enough to identify the exact ratio.
template <class T>
struct MaxRelativeOfBytes : Binary<T> {
  using Partial = Max<float>;

  // 0/0 gives NaN here, which the maximum ignores.
  static DEVICE Partial of(Ratio<float> ratio) { return {ratio.error * reciprocal(ratio.size)}; }
  static DEVICE Partial lift(const Sample<T>& sample) {
    return of(ratio_of_bytes<T>(sample.a, sample.b, 0));
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    Partial largest;
    unrolled<L::COUNT>([&](int i) {
      largest.join(of(ratio_of_bytes<T>(lanes.a.at[i / 4], lanes.b.at[i / 4], i % 4)));
    });
    return largest;
  }

  // Recovers the exact ratio from the float, as the last convergent of its continued fraction whose
  // denominator is at most 255.
  template <Statistic S>
  static DEVICE double evaluate(const Partial& total, const Results&) {
    unsigned rest = max(total.value, 0.f) * 0x1p30f, divisor = 1 << 30;
    unsigned error = 1, size = 0, earlier_error = 0, earlier_size = 1;
    const auto shift = [](unsigned& older, unsigned& newer, unsigned newest) {
      older = newer, newer = newest;
    };
    while (divisor != 0) {
      const unsigned whole = rest / divisor;
      if (uint64_t(whole) * size + earlier_size > 255) break;
      shift(earlier_error, error, whole * error + earlier_error);
      shift(earlier_size, size, whole * size + earlier_size);
      shift(rest, divisor, rest - whole * divisor);
    }
    return double(error) / size;
  }
};

// The running maximum of ratios of 16-bit integers. Cross-multiplying compares them without a
// division.
struct LargestFraction {
  static constexpr bool IS_QUICK = false;
  unsigned error = 0, whole = 1;

  DEVICE double size() const { return double(error) / whole; }
  DEVICE void join(LargestFraction next) {
    if (next.error * whole > error * next.whole) *this = next;
  }
};

template <class T>
struct MaxRelativeOfWider : Binary<T> {
  static constexpr bool SQUARED = IS_COMPLEX<T> && !std::is_same_v<T, Npp64fc>;
  using Partial = If<IS_PACKED<T>, LargestFraction, Largest<If<SQUARED, Square, double>>>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto [error, size] = ratio_of<T>(sample);
    if constexpr (IS_PACKED<T>) {
      return {error, size};
    } else if constexpr (SQUARED) {
      return Partial::of({error.value == 0 ? 0 : error.value * reciprocal(size.value)});
    } else {
      return Partial::of(to_double(error) / (error == 0 ? 1 : to_double(size)));
    }
  }

  template <Statistic S>
  static DEVICE double evaluate(const Partial& total, const Results&) {
    return total.size();
  }
};

template <class T>
using MaxRelative = If<sizeof(T) == 1, MaxRelativeOfBytes<T>, MaxRelativeOfWider<T>>;

template <class T>
struct SumRelative : Binary<T>, Summing {
  using Partial = Add<double>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto [error, size] = ratio_of<T>(sample);
    if constexpr (std::is_same_v<Part<T>, double>) {
      return {error == 0 ? 0 : error / size};
    } else if constexpr (IS_COMPLEX<T>) {
      return {error.value == 0 ? 0 : error.value * reciprocal_root(error.value * size.value)};
    } else if constexpr (std::is_same_v<decltype(size), const unsigned>) {
      return {to_double(error) * reciprocal(to_double(max(size, 1u)))};
    } else {
      return {error == 0 ? 0 : error * reciprocal(size)};
    }
  }

  // Adding 2 rounds each quotient to a multiple of 2^-22, and the mantissas of those sum exactly as
  // integers. The remainders are summed in a float, so each quotient is accurate to about 2^-44.
  static constexpr bool PACKED = sizeof(T) == 1;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    uint32_t units = 0;
    float rest = 0;
    unrolled<L::COUNT>([&](int i) {
      const auto [error, size] = ratio_of_bytes<T>(lanes.a.at[i / 4], lanes.b.at[i / 4], i % 4);
      // The tiny term changes only a size of 0.
      const float inverse = reciprocal(size + 0x1p-30f), raised = fmaf(error, inverse, 2);
      units += __float_as_uint(raised) - __float_as_uint(2);
      rest = fmaf(fmaf(2 - raised, size, error), inverse, rest);
    });
    return {fma(to_double(units), 0x1p-22, double(rest))};
  }
};
