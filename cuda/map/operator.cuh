// What an elementwise operator is, and how its values become results.
//
// An operator derives from Maps, and has a static `apply(settings, operands...)` for one element.
// Where the result is an integer it may give a float or a double, which is then scaled, rounded
// and saturated as the settings say.
#pragma once

#include "map/pack.cuh"
#include "map/rounding.cuh"

// How an operator takes its operands.
enum class Takes {
  Elements,
  // Bytes and halves as floats, and wider elements as they are.
  Floats,
  // Whole words, whatever the elements.
  Words,
};

template <Takes HOW, class Result, class... Operands>
struct Maps {
  static constexpr Takes TAKES = HOW;
  // The operator that gives a second target.
  using Second = void;
};

// Operands arrive as floats where the work is done in floats.
template <class D, class... T>
using InWorkingType = Maps<IS_FLOAT<Working<D>> ? Takes::Floats : Takes::Elements, D, T...>;

template <Takes TAKES, class T, int N>
DEVICE auto operand(const Pack<T, N>& pack, int i) {
  if constexpr (TAKES == Takes::Floats) {
    return pack.as_float(i);
  } else {
    return pack[i];
  }
}

template <class D, int N, class V>
DEVICE Pack<D, N> finish(const Settings& settings, const Array<V, N>& values) {
  if constexpr (!IS_FLOAT<V> || IS_FLOAT<D>) {
    return Pack<D, N>::of(values);
  } else if constexpr (IS_COMPLEX<D>) {
    const auto parts = reinterpret<Array<Part<V>, 2 * N>>(values);
    return {reinterpret<typename Pack<D, N>::Vector>(finish<Part<D>>(settings, parts))};
  } else {
    // What is computed from bytes becomes zero or saturates by the first factor alone.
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

template <class Op, class D, int N, class... T>
DEVICE Pack<D, N> apply(const Settings& settings, const Pack<T, N>&... packs) {
  if constexpr (Op::TAKES == Takes::Words) {
    Pack<D, N> result;
    unrolled<Pack<D, N>::WORDS>(
        [&](int i) { result.words.at[i] = Op::apply(settings, packs.words.at[i]...); });
    return result;
  } else {
    Array<decltype(Op::apply(settings, operand<Op::TAKES>(packs, 0)...)), N> values;
    unrolled<N>(
        [&](int i) { values.at[i] = Op::apply(settings, operand<Op::TAKES>(packs, i)...); });
    return finish<D>(settings, values);
  }
}
