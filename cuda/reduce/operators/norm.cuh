// Norms of a source, of the difference of two sources, and of that difference relative to the
// second source. `View` selects what is measured: OfFirst, OfSecond or OfDifference (sizes.cuh).
#pragma once

#include "reduce/operators/floats/sizes.cuh"

template <class View>
struct Inf : View {
  using T = typename View::A;
  using Partial = Largest<decltype(View::of(Sample<T>{}))>;
  static constexpr Statistic ITSELF = Statistic::TotalOrZero;
  // The magnitude of a single float needs no double.
  using InFloats = If<MEASURED_IN_DOUBLES<T> && !std::is_same_v<Partial, Largest<float>>,
                      LargestOfPairs<Inf, Sizes<View>>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) { return Partial::of(View::of(sample)); }

  struct Packed {
    PackedBest<If<sizeof(T) == 1, uint8_t, uint16_t>, false> greatest;
    template <class L>
    DEVICE void add(const L& lanes) {
      unrolled<L::WORDS>([&](int i) { greatest.add(View::of(lanes, i)); });
    }
    DEVICE Partial total() const { return Partial::of(greatest.best()); }
  };
  using Accumulator = If<IS_PACKED<T>, Packed, void>;

  template <Statistic S>
  static DEVICE auto evaluate(const Partial& total, const Results&) {
    const auto size = total.size();
    return S == Statistic::TotalOrZero && size != size ? 0 : size;
  }
};

template <class View>
struct L1 : View, Summing {
  using T = typename View::A;
  static constexpr bool EXACT = std::is_same_v<decltype(View::of(Sample<T>{})), unsigned>;
  using Partial = If<EXACT, ExactAdd<8 * sizeof(T)>, Add<double>>;
  static constexpr Statistic ITSELF = Statistic::Total;
  using InFloats = If<MEASURED_IN_DOUBLES<T>, SumOfPairs<Moduli<Sizes<View>>>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    if constexpr (EXACT) {
      return {View::of(sample)};
    } else {
      return {to_double(View::of(sample))};
    }
  }

  static constexpr bool PACKED = IS_PACKED<T>;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    int sum = 0;
    unrolled<L::WORDS>(
        [&](int i) { sum = dot<std::make_unsigned_t<T>>(View::of(lanes, i), 0x01010101, sum); });
    return {unsigned(sum)};
  }
};

// A sum of squares of doubles, with a separate exponent against overflow and underflow.
struct AddScaled {
  static constexpr bool IS_QUICK = true;
  ScaledSquare sum;

  // Returns the sum's value for an exponent that is at least its own.
  DEVICE double at(int exponent) const {
    const int steps = exponent - sum.exponent;
    const double ratio = steps == 0 ? 1 : steps == ScaledSquare::STEP ? 0x1p-600 : 0;
    return sum.value * ratio * ratio;
  }

  DEVICE void join(const AddScaled& next) {
    const int top = max(sum.exponent, next.sum.exponent);
    sum = {top, at(top) + next.at(top)};
  }

  DEVICE void join_warp() {
    const int top = warp_best<false>(sum.exponent);
    sum = {top, warp_add(at(top))};
  }
};

template <class View>
struct L2 : View {
  using T = typename View::A;
  static constexpr bool SCALED = sizeof(Part<T>) == 8;
  using Partial = If<IS_PACKED<T>, ExactAdd<16 * sizeof(T)>, If<SCALED, AddScaled, Add<double>>>;
  static constexpr Statistic ITSELF = Statistic::Root;
  using InFloats = If<MEASURED_IN_DOUBLES<T>, SumOfPairs<Squares<View>>, void>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    const auto size = View::of(sample);
    if constexpr (IS_PACKED<T>) {
      return {size * size};
    } else if constexpr (SCALED && IS_COMPLEX<T>) {
      return {size};
    } else if constexpr (SCALED) {
      return {ScaledSquare::of(size, 0)};
    } else if constexpr (IS_COMPLEX<T>) {
      return {size.value};
    } else {
      return {double(size) * size};
    }
  }

  static constexpr bool PACKED = IS_PACKED<T>;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    // dp2a multiplies 16-bit values by bytes, so the square of a 16-bit x is computed as
    // x * low_byte(x) + 256 * x * high_byte(x).
    int low = 0, high = 0;
    unrolled<L::WORDS>([&](int i) {
      const uint32_t sizes = View::of(lanes, i);
      if (sizeof(T) == 1) {
        low = dot<uint8_t>(sizes, sizes, low);
      } else {
        low = dot<uint16_t>(sizes, permute(sizes, 0, 0x20), low);
        high = dot<uint16_t>(sizes, permute(sizes, 0, 0x31), high);
      }
    });
    return {int64_t(uint64_t(unsigned(high)) * 256 + unsigned(low))};
  }

  template <Statistic S, class Total>
  static DEVICE auto evaluate(const Total& total, const Results& results) {
    if constexpr (SCALED) {
      static_assert(S == Statistic::Root);
      return to_double(total.sum);
    } else {
      return summarise<S>(total.value, results.count);
    }
  }
};

template <template <class> class Norm, class T>
struct Relative : Both<Norm<OfDifference<T>>, Norm<OfSecond<T>>> {
  template <Statistic S, class Total>
  static DEVICE double evaluate(const Total& total, const Results& results) {
    constexpr Statistic ITSELF = Norm<OfSecond<T>>::ITSELF;
    const double difference =
        Norm<OfDifference<T>>::template evaluate<ITSELF>(total.first, results);
    const double second = Norm<OfSecond<T>>::template evaluate<ITSELF>(total.second, results);
    // As in NPP, 0/0 is 0, and anything else divided by 0 is the source type's maximum.
    if (second == 0) return difference > 0 ? Ends<T>::GREATEST_FINITE : difference;
    return difference / second;
  }
};

template <class T>
using NormInf = Inf<OfFirst<T>>;
template <class T>
using NormDiffInf = Inf<OfDifference<T>>;
template <class T>
using NormRelInf = Relative<Inf, T>;
template <class T>
using NormL1 = L1<OfFirst<T>>;
template <class T>
using NormDiffL1 = L1<OfDifference<T>>;
template <class T>
using NormRelL1 = Relative<L1, T>;
template <class T>
using NormL2 = L2<OfFirst<T>>;
template <class T>
using NormDiffL2 = L2<OfDifference<T>>;
template <class T>
using NormRelL2 = Relative<L2, T>;
