// The types of partial results. Each is a monoid: its default value is the identity, and it has
//   join(next)   which merges another partial result into it.
// A type sets IS_QUICK if a warp can reduce it in a few instructions, and then also has
//   join_warp()  after which every lane holds the merged result of the whole warp.
#pragma once

#include "types.cuh"

// Returns in every lane the warp's minimum (if LEAST) or maximum value. No value may be NaN.
template <bool LEAST, class T>
DEVICE T warp_best(T value) {
  if constexpr (std::is_same_v<T, float>) {
    // Flipping all bits but the sign of a negative float makes floats compare as signed integers. A
    // second flip restores the float.
    const auto flip = [](int bits) { return bits ^ (bits >> 31 & INT32_MAX); };
    return __int_as_float(flip(warp_best<LEAST>(flip(__float_as_int(value)))));
  } else if constexpr (std::is_same_v<T, double>) {
    const auto flip = [](int64_t bits) { return bits ^ (bits >> 63 & INT64_MAX); };
    return __longlong_as_double(flip(warp_best<LEAST>(flip(__double_as_longlong(value)))));
  } else if constexpr (sizeof(T) == 8) {
    const If<std::is_signed_v<T>, int, unsigned> high = value >> 32, best = warp_best<LEAST>(high);
    return uint64_t(best) << 32 | warp_best<LEAST>(high == best ? unsigned(value)
                                                   : LEAST      ? ~0u
                                                                : 0);
  } else {
#if __CUDA_ARCH__ >= 800
    return LEAST ? __reduce_min_sync(WHOLE_WARP, value) : __reduce_max_sync(WHOLE_WARP, value);
#else
    unrolled<5>([&](int bit) {
      const T other = __shfl_xor_sync(WHOLE_WARP, value, 1 << bit);
      value = LEAST ? min(value, other) : max(value, other);
    });
    return value;
#endif
  }
}

DEVICE int warp_sum(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(WHOLE_WARP, value);
#else
  unsigned sum = value;
  unrolled<5>([&](int bit) { sum += __shfl_xor_sync(WHOLE_WARP, sum, 1 << bit); });
  return sum;
#endif
}

// Hopper's tensor cores sum a warp's doubles in two steps, where shuffles take five.
#if __CUDA_ARCH__ == 900
constexpr bool SUMS_DOUBLES_QUICKLY = true;

DEVICE double warp_add(double value) {
  // Multiplies an 8x4 matrix by a 4x8 one. A lane holds one element of each and two of the product.
  const auto product = [](double a, double b) {
    double2 two{};
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(two.x), "+d"(two.y)
                 : "d"(a), "d"(b));
    return two;
  };
  // The first product sums each four lanes. Four neighbouring lanes then hold all eight such sums.
  const double2 of_fours = product(1, value);
  return product(of_fours.x + of_fours.y, 1).x;
}
#else
constexpr bool SUMS_DOUBLES_QUICKLY = false;

DEVICE double warp_add(double value) {
  unrolled<5>([&](int bit) { value += __shfl_xor_sync(WHOLE_WARP, value, 1 << bit); });
  return value;
}
#endif

// Sums integers whose total needs at most BITS bits, with its sign. They are summed in 27-bit
// pieces, which leaves room in a word for the carries of 32 lanes. The highest piece has the rest.
template <int BITS, class T>
DEVICE T warp_sum_of(T value) {
  constexpr int PIECE = 27, LOWER = (BITS - 32 + PIECE - 1) / PIECE;
  T sum = warp_sum(int(value >> PIECE * LOWER));
  unrolled<LOWER>([&](int i) {
    const int piece = value >> PIECE * (LOWER - 1 - i) & ((1 << PIECE) - 1);
    sum = sum * (1 << PIECE) + unsigned(warp_sum(piece));
  });
  return sum;
}

// The running minimum. A NaN never replaces it.
template <class T>
struct Min {
  static constexpr bool IS_QUICK = true;
  Register<T> value = Ends<T>::TOP;
  DEVICE void join(Min next) { value = min(value, next.value); }
  DEVICE void join_warp() { value = warp_best<true>(value); }
};

// The running maximum. A NaN never replaces it.
template <class T>
struct Max {
  static constexpr bool IS_QUICK = true;
  Register<T> value = Ends<T>::BOTTOM;
  DEVICE void join(Max next) { value = max(value, next.value); }
  DEVICE void join_warp() { value = warp_best<false>(value); }
};

// The running sum. A block's sum must fit in a T, and the whole grid's sum in a Wide. A Wide
// integer needs a few bits to spare: the sum must be below 2^57 or 2^111.
template <class T, class Wide = T>
struct Add {
  static constexpr bool IS_QUICK = !std::is_same_v<T, double> || SUMS_DOUBLES_QUICKLY;
  T value = 0;
  DEVICE void join(Add next) { value += next.value; }
  DEVICE void join_warp() {
    if constexpr (std::is_same_v<T, double>) {
      value = warp_add(value);
    } else {
      value = warp_sum_of < sizeof(T) == 16 ? 113 : sizeof(Wide) == 16 ? 64 : 59 > (value);
    }
  }
};

// An accumulator that sums integers of up to BITS bits exactly, for any source that passes the size
// check (at most 1 TiB).
template <int BITS>
using ExactAdd =
    If<(BITS <= 17), Add<int64_t>, If<(BITS <= 33), Add<int64_t, int128_t>, Add<int128_t>>>;

// Two partial results side by side.
template <class A, class B>
struct Pair {
  static constexpr bool IS_QUICK = A::IS_QUICK && B::IS_QUICK;
  A first;
  B second;
  DEVICE void join(const Pair& next) { first.join(next.first), second.join(next.second); }
  DEVICE void join_warp() { first.join_warp(), second.join_warp(); }
};

// Converts a block's partial result to the type in which the results of all blocks are merged.
template <class Partial>
DEVICE Partial widen(const Partial& partial) {
  return partial;
}

template <class T, class Wide>
DEVICE Add<Wide> widen(const Add<T, Wide>& sum) {
  return {sum.value};
}

template <class A, class B>
DEVICE auto widen(const Pair<A, B>& pair) {
  return Pair<decltype(widen(pair.first)), decltype(widen(pair.second))>{widen(pair.first),
                                                                         widen(pair.second)};
}
