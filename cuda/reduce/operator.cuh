// An operator defines the arithmetic of a reduction. It derives from Unary, Binary or Adjacent, and
// provides
//   Partial                       the type of its partial results (see monoids.cuh),
//   lift(sample)                  which returns the Partial of one Sample,
//   evaluate<S>(total, results)   which computes the Statistic S from a channel's widened total.
// By default, the kernel lifts the elements of a Lanes value (see samples.cuh) one at a time. An
// operator that can do better also provides one of
//   PACKED and lift_words(lanes)  which returns the Partial of all the elements at once,
//   Accumulator                   a type with add(lanes), and total() to return its Partial. It
//                                 receives a thread's chunks in row-major order.
// An operator that computes in doubles on narrower elements also names
//   InFloats                      an operator that does the same in floats (see precision.cuh). It
//                                 has no `evaluate`. For its Partial, is_trusted(partial) says
//                                 whether floats were enough, and in_doubles(partial) converts it.
#pragma once

#include "packed.cuh"
#include "reduce/monoids.cuh"
#include "reduce/samples.cuh"

template <class First, class Second = First>
struct Binary {
  using A = First;
  using B = Second;
  static constexpr bool TWO = true;
  static constexpr bool ADJACENT = false;
  static constexpr bool PACKED = false;
  using Accumulator = void;
  using InFloats = void;
  // Whether an output of type double rules InFloats out.
  static constexpr bool OWES_DOUBLES = false;
};

template <class T>
struct Unary : Binary<T> {
  static constexpr bool TWO = false;
};

// The base of an operator on neighbouring elements: a sample's `a` is an element of a signal, and
// its `b` is the next one. The last element appears only as a `b`.
template <class T>
struct Adjacent : Unary<T> {
  static constexpr bool ADJACENT = true;
};

// The default accumulator, for an operator that defines none.
template <class Op>
struct Joining {
  typename Op::Partial partial;

  template <class L>
  DEVICE void add(const L& lanes) {
    if constexpr (Op::PACKED) {
      partial.join(Op::lift_words(lanes));
    } else {
      unrolled<L::COUNT>([&](int i) {
        if (lanes.is_kept(i)) partial.join(Op::lift(lanes.sample(i)));
      });
    }
  }

  DEVICE typename Op::Partial total() const { return partial; }
};

template <class Op>
using AccumulatorOf =
    If<std::is_void_v<typename Op::Accumulator>, Joining<Op>, typename Op::Accumulator>;

template <class Op>
constexpr bool HAS_FLOAT_FORM = !std::is_void_v<typename Op::InFloats>;
template <class Op>
using FloatFormOf = If<HAS_FLOAT_FORM<Op>, typename Op::InFloats, Op>;

// Runs two operators in one pass. A type that derives from this adds `evaluate`.
template <class X, class Y>
struct Both : Binary<typename X::A, typename X::B> {
  static constexpr bool TWO = X::TWO || Y::TWO;
  using Partial = Pair<typename X::Partial, typename Y::Partial>;
  using InFloats =
      If<HAS_FLOAT_FORM<X> || HAS_FLOAT_FORM<Y>, Both<FloatFormOf<X>, FloatFormOf<Y>>, void>;

  template <class S>
  static DEVICE Partial lift(const S& sample) {
    return {X::lift(sample), Y::lift(sample)};
  }

  struct Accumulator {
    AccumulatorOf<X> x;
    AccumulatorOf<Y> y;
    template <class L>
    DEVICE void add(const L& lanes) {
      x.add(lanes), y.add(lanes);
    }
    DEVICE Partial total() const { return {x.total(), y.total()}; }
  };
};

DEVICE double to_double(double value) { return value; }
DEVICE double to_double(int64_t value) { return value; }
DEVICE double to_double(int128_t value) {
  // Nearly every total fits in 64 bits, and then converts in one instruction.
  return value == int64_t(value) ? double(int64_t(value)) : double(value);
}

// Computes the Statistic S from a sum over `count` values.
template <Statistic S, class T>
DEVICE auto summarise(T sum, uint64_t count) {
  if constexpr (S == Statistic::Mean) {
    return to_double(sum) / (count == 0 ? 1 : count);
  } else if constexpr (S == Statistic::Root) {
    return sqrt(to_double(sum));
  } else if constexpr (S == Statistic::Psnr) {
    return 10 * log10(255. * 255 / (to_double(sum) / count));
  } else {
    return sum;
  }
}

// Provides `evaluate` for an operator whose Partial is a sum, or a pair of sums for a complex type.
struct Summing {
  template <Statistic S, class T>
  static DEVICE auto evaluate(const Add<T>& total, const Results& results) {
    return summarise<S>(total.value, results.count);
  }

  template <Statistic S, class T>
  static DEVICE auto evaluate(const Pair<Add<T>, Add<T>>& total, const Results& results) {
    const auto re = evaluate<S>(total.first, results), im = evaluate<S>(total.second, results);
    return Array<std::remove_const_t<decltype(re)>, 2>{{re, im}};
  }
};
