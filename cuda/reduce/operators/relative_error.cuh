// The maximum and the mean of the relative error |a - b| / max(|a|, |b|), where 0/0 is 0.
//
// For the narrow types, a double-precision division per element would be slower than the memory
// traffic, so each of those types avoids it in its own way.
#pragma once

#include "reduce/operators/floats/sizes.cuh"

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

// The running maximum of ratios of integers. Cross-multiplying compares them without a division.
// A Product holds any numerator times any denominator.
template <class Product>
struct LargestFraction {
  static constexpr bool IS_QUICK = false;
  unsigned error = 0, whole = 1;

  DEVICE double size() const { return double(error) / whole; }
  DEVICE void join(LargestFraction next) {
    if (Product(next.error) * whole > Product(error) * next.whole) *this = next;
  }
};

template <class T>
struct MaxRelativeOfWider : Binary<T> {
  static constexpr bool SQUARED = IS_COMPLEX<T> && !std::is_same_v<T, Npp64fc>;
  static constexpr bool EXACT = std::is_integral_v<T> && sizeof(T) <= 4;
  using Partial = If<EXACT, LargestFraction<If<IS_PACKED<T>, uint32_t, uint64_t>>,
                     Largest<If<SQUARED, Square, double>>>;
  using InFloats =
      If<MEASURED_IN_DOUBLES<T>, LargestOfPairs<MaxRelativeOfWider, RelativeErrors<T>>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto [error, size] = ratio_of<T>(sample);
    if constexpr (EXACT) {
      return {error, size};
    } else if constexpr (SQUARED) {
      return Partial::of({error.value == 0 ? 0 : quotient(error.value, size.value)});
    } else if constexpr (std::is_same_v<T, float>) {
      return Partial::of(error == 0 ? 0 : quotient(error, size));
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

// The sum of the relative errors of bytes, in fixed point. Adding 4 rounds a quotient to a multiple
// of 2^-21, and the mantissas of those sum exactly as integers. The remainders of a chunk are
// summed in a float, so each quotient is accurate to about 2^-44.
template <class T>
struct SumRelativeOfBytes : Binary<T> {
  // The sums of the rounded quotients in units of 2^-21, and of the remainders in units of 2^-44.
  using Partial = Pair<ExactAdd<23>, ExactAdd<24>>;

  template <int COUNT, class RatioAt>
  static DEVICE Partial sum_of(RatioAt ratio_at) {
    uint32_t units = 0;
    float rest = 0;
    unrolled<COUNT>([&](int i) {
      const auto [error, size] = ratio_at(i);
      const float inverse = reciprocal(size), raised = fmaf(error, inverse, 4);
      units += __float_as_uint(raised) - __float_as_uint(4);
      rest = fmaf(fmaf(4 - raised, size, error), inverse, rest);
    });
    return {{units}, {__float2int_rn(rest * 0x1p44f)}};
  }

  static DEVICE Partial lift(const Sample<T>& sample) {
    const Ratio<float> ratio = ratio_of_bytes<T>(sample.a, sample.b, 0);
    return sum_of<1>([&](int) { return Ratio<float>{ratio.error, max(ratio.size, 1.f)}; });
  }

  // Returns the sum of the ratios of the two low or the two high bytes of a word, as one fraction.
  // That halves the number of divisions.
  static DEVICE Ratio<float> two_ratios(uint32_t a, uint32_t b, bool high) {
    const uint32_t errors = distances<T>(a, b);
    const auto crossed_sizes = [&](uint32_t word) {
      return permute(OfFirst<T>::of_packed(word), 0, high ? 0x4243 : 0x4041);
    };
    const uint32_t sizes = __vmaxu2(__vmaxu2(crossed_sizes(a), crossed_sizes(b)), 0x00010001);
    // Added to the bits of 2^23, an integer needs no conversion instruction.
    constexpr uint32_t RAISED = 0x4b000000;
    const uint32_t error =
        high ? __dp2a_hi(sizes, errors, RAISED) : __dp2a_lo(sizes, errors, RAISED);
    const uint32_t size = __dp2a_lo(sizes, sizes >> 16, RAISED);
    return {__uint_as_float(error) - 0x1p23f, __uint_as_float(size) - 0x1p23f};
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    return sum_of<L::COUNT / 2>(
        [&](int i) { return two_ratios(lanes.a.at[i / 2], lanes.b.at[i / 2], i % 2); });
  }

  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results& results) {
    return summarise<S>(to_double(total.first.value * (1 << 23) + total.second.value) * 0x1p-44,
                        results.count);
  }
};

template <class T>
struct SumRelativeOfWider : Binary<T>, Summing {
  using Partial = Add<double>;
  using InFloats = If<sizeof(Part<T>) <= 4, SumOfPairs<Moduli<RelativeErrors<T>>>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto [error, size] = ratio_of<T>(sample);
    if constexpr (std::is_same_v<Part<T>, double>) {
      return {error == 0 ? 0 : error / size};
    } else if constexpr (IS_COMPLEX<T>) {
      return {error.value == 0 ? 0 : over_root(error.value, error.value * size.value)};
    } else if constexpr (std::is_same_v<decltype(size), const unsigned>) {
      return {quotient(to_double(error), to_double(max(size, 1u)))};
    } else {
      return {error == 0 ? 0 : quotient(error, size)};
    }
  }
};

template <class T>
using SumRelative = If<sizeof(T) == 1, SumRelativeOfBytes<T>, SumRelativeOfWider<T>>;
