// Sums in pairs of floats: of the elements, of their products, and of any other terms.
#pragma once

#include "reduce/operator.cuh"
#include "reduce/operators/floats/pairs.cuh"

// The running sum.
struct AddPairs {
  static constexpr bool IS_QUICK = false;
  FloatPair sum{};
  DEVICE void join(const AddPairs& next) { sum = normalised(sum + next.sum); }
};

DEVICE bool is_trusted(const AddPairs& partial) { return is_safe(partial.sum.high); }
DEVICE Add<double> in_doubles(const AddPairs& partial) { return {to_double(partial.sum)}; }

// The operator that sums Terms::term(sample).
template <class Terms>
struct SumOfPairs : Terms {
  using Partial = AddPairs;

  template <class S>
  static DEVICE Partial lift(const S& sample) {
    return {Terms::term(sample)};
  }

  // Summing a chunk on its own saves instructions, and roundings of the long sum.
  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    FloatPair sum;
    unrolled<L::COUNT>([&](int i) {
      const FloatPair term = lanes.is_kept(i) ? Terms::term(lanes.sample(i)) : pair_of(0.f);
      sum = i == 0 ? term : sum + term;
    });
    return {sum};
  }
};

// The real part of an element or, if IMAGINARY, its imaginary part.
template <bool IMAGINARY, class T>
DEVICE float part_of(T element) {
  if constexpr (IS_COMPLEX<T>) {
    return IMAGINARY ? element.im : element.re;
  } else {
    return element;
  }
}

template <class T, bool IMAGINARY>
struct Parts : Unary<T> {
  static DEVICE FloatPair term(const Sample<T>& sample) {
    return pair_of(part_of<IMAGINARY>(sample.a));
  }
};

template <class T, class Real = SumOfPairs<Parts<T, false>>>
using SumInFloats = If<IS_COMPLEX<T>, Both<Real, SumOfPairs<Parts<T, true>>>, Real>;

// The running sum of products. Products may cancel, so it takes the sum of their magnitudes to tell
// whether underflow mattered. That sum is rounded up, and so is 0 only if every product is.
struct AddProducts {
  static constexpr bool IS_QUICK = false;
  AddPairs products;
  float size = 0;

  static DEVICE AddProducts of(float a, float b) {
    return {{two_product(a, b)}, __fmul_ru(fabsf(a), fabsf(b))};
  }
  DEVICE AddProducts plus(float a, float b) const {
    return {{products.sum + two_product(a, b)}, __fmaf_ru(fabsf(a), fabsf(b), size)};
  }
  DEVICE void join(const AddProducts& next) { products.join(next.products), size += next.size; }
};

DEVICE bool is_trusted(const AddProducts& partial) {
  return is_safe(partial.size) && isfinite(partial.products.sum.high);
}
DEVICE Add<double> in_doubles(const AddProducts& partial) { return in_doubles(partial.products); }

// The real or the imaginary part of a dot product.
template <class A, class B, bool IMAGINARY>
struct PartOfDotProd : Binary<A, B> {
  using Partial = AddProducts;

  // Adds the product of `sample` to `sum`, or replaces `sum` if this is the first product.
  static DEVICE void add(Partial& sum, const Sample<A, B>& sample, bool is_first) {
    const float a = part_of<false>(sample.a), b = part_of<IMAGINARY>(sample.b);
    sum = is_first ? Partial::of(a, b) : sum.plus(a, b);
    if constexpr (IS_COMPLEX<A>)
      sum = sum.plus(sample.a.im, IMAGINARY ? sample.b.re : -sample.b.im);
  }

  static DEVICE Partial lift(const Sample<A, B>& sample) {
    Partial sum;
    add(sum, sample, true);
    return sum;
  }

  static constexpr bool PACKED = true;
  template <class L>
  static DEVICE Partial lift_words(const L& lanes) {
    static_assert(!L::MASKED);
    Partial sum;
    unrolled<L::COUNT>([&](int i) { add(sum, lanes.sample(i), i == 0); });
    return sum;
  }
};

template <class A, class B, class Real = PartOfDotProd<A, B, false>>
using DotProdInFloats = If<IS_COMPLEX<B>, Both<Real, PartOfDotProd<A, B, true>>, Real>;
