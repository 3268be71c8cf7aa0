// The interface of an elementwise operator, and the conversion of its values to results.
//
// An operator derives from Maps, and has a static `apply(settings, operands...)` that computes one
// element. If the destination is an integer type, `apply` may return a float or a double, which is
// then scaled, rounded and saturated according to the settings.
#pragma once

#include <utility>

#include "map/pack.cuh"
#include "map/rounding.cuh"

// The form in which an operator receives its operands.
enum class Takes {
  Elements,
  // 8-bit and 16-bit integers are converted to floats, and wider elements are passed unchanged.
  Floats,
  // Whole 32-bit words are passed, whatever the element type.
  Words,
};

// The setting that an operator's code depends on, if it has different code for different values.
enum class Branches { Never, OnScale, OnReplacement };

template <Takes HOW, class Result, class... Operands>
struct Maps {
  static constexpr Takes TAKES = HOW;
  using Indices = std::index_sequence_for<Operands...>;
  // The operator that computes a second destination, if the function has one.
  using Second = void;
  static constexpr Branches BRANCHES = Branches::Never;
};

// The base of an operator whose code depends on the range that the scale factor lies in.
template <class Base, bool CONDITION = true>
struct ByScale : Base {
  static constexpr Branches BRANCHES = CONDITION ? Branches::OnScale : Branches::Never;
};

// The base of an operator that receives its operands as floats if its Working type is a float.
template <class D, class... T>
using InWorkingType =
    If<IS_FLOAT<Working<D>>, Maps<Takes::Floats, D, T...>, ByScale<Maps<Takes::Elements, D, T...>>>;

template <Takes TAKES, class T, int N>
DEVICE auto operand(const Pack<T, N>& pack, int i) {
  if constexpr (TAKES == Takes::Floats) {
    return pack.as_float(i);
  } else {
    return pack[i];
  }
}

// Packs an operator's values. Floats for an integer destination are scaled, rounded and saturated.
template <class D, int N, class V>
DEVICE Pack<D, N> finish(const Settings& settings, const Array<V, N>& values) {
  if constexpr (!IS_FLOAT<V> || IS_FLOAT<D>) {
    return Pack<D, N>::of(values);
  } else if constexpr (IS_COMPLEX<D>) {
    const auto parts = reinterpret<Array<Part<V>, 2 * N>>(values);
    return {reinterpret<typename Pack<D, N>::Vector>(finish<Part<D>>(settings, parts))};
  } else {
    // When all types are bytes, the first of the two scaling factors is enough: if the second is
    // not 1, the first has already made the result zero or saturated it.
    const auto value = [&](int i) {
      return N == VECTOR_BYTES ? values.at[i] * settings.factors[0]
                               : scaled(values.at[i], settings);
    };
    Array<Register<D>, N> results;
    if (settings.rounding == Rounding::Even) {
      unrolled<N>([&](int i) { results.at[i] = nearest<D>(value(i)); });
    } else {
      unrolled<N>([&](int i) { results.at[i] = not_to_even<D>(value(i), settings.rounding); });
    }
    return Pack<D, N>::of(results);
  }
}

// Returns an operator's value for each element. Left alone, the compiler would test a setting anew
// for each, and the branches would keep the elements' instructions from overlapping. So this tests
// it once, and gives the operator a copy whose range the compiler can tell from its bits.
template <class Op, int N, class... T>
DEVICE auto values_of(Settings settings, const Pack<T, N>&... packs) {
  const auto with = [&](auto& setting, auto known) {
    setting = known;
    Array<decltype(Op::apply(settings, operand<Op::TAKES>(packs, 0)...)), N> values;
    unrolled<N>(
        [&](int i) { values.at[i] = Op::apply(settings, operand<Op::TAKES>(packs, i)...); });
    return values;
  };
  const int scale = settings.scale;
  if constexpr (N > 1 && Op::BRANCHES == Branches::OnReplacement) {
    return settings.replaces ? with(settings.replaces, true) : with(settings.replaces, false);
  } else {
    if constexpr (N > 1 && Op::BRANCHES == Branches::OnScale) {
      if (scale == 0) return with(settings.scale, 0);
      if (scale < 0) return with(settings.scale, scale | Ends<int>::LEAST_FINITE);
      if (const int small = scale & 31; scale < 32) {
        __builtin_assume(small > 0);
        return with(settings.scale, small);
      }
    }
    return with(settings.scale, scale);
  }
}

template <class Op, class D, int N, class... T>
DEVICE Pack<D, N> apply(const Settings& settings, const Pack<T, N>&... packs) {
  if constexpr (Op::TAKES == Takes::Words) {
    Pack<D, N> result;
    unrolled<Pack<D, N>::WORDS>(
        [&](int i) { result.words.at[i] = Op::apply(settings, packs.words.at[i]...); });
    return result;
  } else {
    return finish<D>(settings, values_of<Op>(settings, packs...));
  }
}
