// The minimum and the maximum, with the position of their first occurrence.
#pragma once

#include "reduce/operator.cuh"

constexpr uint64_t NOWHERE = UINT64_MAX;

// The running minimum (if LEAST) or maximum, and the position of its first occurrence.
template <class T, bool LEAST>
struct Found {
  static constexpr bool IS_QUICK = true;
  Register<T> value = LEAST ? Ends<T>::TOP : Ends<T>::BOTTOM;
  uint64_t position = NOWHERE;

  static DEVICE bool is_better(Register<T> a, Register<T> b) { return LEAST ? a < b : a > b; }

  DEVICE void join(const Found& next) {
    if (is_better(next.value, value) || (next.value == value && next.position < position))
      *this = next;
  }

  DEVICE void join_warp() {
    if constexpr (IS_PACKED<T>) {
      // The value goes in the high bits of a 64-bit key and the position in the low 48 bits, which
      // are plenty. One minimum over the warp then finds both.
      constexpr uint32_t TURN = BIAS<T> ^ (LEAST ? 0 : ~0u);
      const uint64_t own = uint64_t(value ^ TURN) << (64 - 8 * sizeof(T)) | position << 16 >> 16;
      const uint64_t best = warp_best<true>(own);
      *this = {T(best >> (64 - 8 * sizeof(T)) ^ TURN), uint64_t(int64_t(best << 16) >> 16)};
    } else {
      const T best = warp_best<LEAST>(value);
      *this = {best, warp_best<true>(value == best ? position : NOWHERE)};
    }
  }
};

// Finds the extreme of packed 8-bit or 16-bit integers, and its position. Each element becomes a
// key. The high half of the key is the value, XORed so that the wanted extreme is the smallest, and
// the low half is the element's index in the chunk. The minimum key then gives both.
template <class T, bool LEAST, bool ABSOLUTE>
class PackedSearch {
  static constexpr int BITS = 8 * sizeof(T);
  // The lowest bit of a key in its word. The key of a byte has 16 bits, and takes the high half.
  static constexpr int LOW = 32 - 2 * BITS;
  static constexpr uint32_t TURN = BIAS<T> ^ (LEAST ? 0 : ~0u);
  static constexpr uint32_t VALUES = sizeof(T) == 1 ? 0xff00ff00 : 0xffff0000;
  // This is added to the indices of a new chunk, so that they exceed the index in the best key so
  // far. A later element then wins only with a strictly better value.
  static constexpr int RAISED = 16;
  // This cannot be a real key, because no index has all of its bits set.
  static constexpr uint32_t NO_KEY = sizeof(T) == 1 ? 0xffff0000 : 0xffffffff;

  uint32_t best = NO_KEY;
  uint64_t chunk = 0;

 public:
  template <class L>
  DEVICE void add(const L& lanes) {
    uint32_t key = ~0u;
    unrolled<L::WORDS>([&](int i) {
      uint32_t word = lanes.a.at[i];
      if (ABSOLUTE) word = __vminu2(distances<T>(word, 0), in_each<T>(Ends<T>::TOP));
      // One pass makes the keys of the word's even elements, and the other those of its odd ones.
      unrolled<2>([&](int upper) {
        const int place = RAISED + i * (4 / sizeof(T)) + upper, shift = upper ? 0 : BITS;
        const uint32_t places = sizeof(T) == 1 ? (place + 2) << 16 | place : place;
        const uint32_t dropped = permute(
            ~lanes.kept_bits(i), 0, (sizeof(T) == 1 ? 0x2200 + 0x1111 * upper : 0x2222 * upper));
        const uint32_t own =
            and_xor(word << shift, VALUES, (TURN & VALUES) | places) | (L::MASKED ? dropped : 0);
        key = sizeof(T) == 1 ? __vminu2(key, own) : min(key, own);
      });
    });
    if (sizeof(T) == 1) key = __vminu2(key, key << 16);
    if (key < best) best = key - (RAISED << LOW), chunk = lanes.position;
  }

  DEVICE Found<T, LEAST> total() const {
    if (best == NO_KEY) return {};
    return {T(best >> (LOW + BITS) ^ TURN), chunk + (best >> LOW & 0xf)};
  }
};

// The operator for one extreme and its position. With ABSOLUTE it compares absolute values, and
// that of the most negative integer saturates to the type's maximum.
template <class T, bool LEAST, bool ABSOLUTE = false>
struct Indx : Unary<T> {
  using Partial = Found<T, LEAST>;

  static DEVICE Partial lift(const Sample<T>& sample) {
    if constexpr (ABSOLUTE) {
      return {abs(max(sample.a, -int(Ends<T>::TOP))), sample.position};
    } else {
      return {sample.a, sample.position};
    }
  }

  // The accumulator for elements of 32 bits or more. It keeps the first chunk that holds the best
  // value, and finds the value's index within that chunk only at the end.
  class Search {
    static constexpr int MOST_EARLIER = VECTOR_BYTES / sizeof(T) - 1;
    T best = Partial{}.value;
    // The position of the chunk's last element, and the values before that element, nearest first.
    uint64_t last = NOWHERE;
    T earlier[MOST_EARLIER];

   public:
    // Only chunks of floats can be shorter than a vector. Their unused slots keep this NaN, which
    // equals no value.
    DEVICE Search() {
      unrolled<MOST_EARLIER>([&](int i) { earlier[i] = Ends<T>::NOT_A_NUMBER; });
    }

    template <class L>
    DEVICE void add(const L& lanes) {
      static_assert(IS_FLOAT<T> || (!L::MASKED && L::COUNT == MOST_EARLIER + 1));
      T own[L::COUNT], extreme;
      unrolled<L::COUNT>([&](int i) {
        own[i] = lift(lanes.sample(i)).value;
        // A masked-out element becomes all ones, which is a NaN and so is never the extreme.
        if constexpr (L::MASKED) own[i] = __uint_as_float(lanes.a.at[i] | ~lanes.kept_bits(i));
        extreme = i == 0 ? own[i] : LEAST ? min(extreme, own[i]) : max(extreme, own[i]);
      });
      if (Partial::is_better(extreme, best) | (int64_t(last) < 0 & extreme == best)) {
        best = extreme, last = lanes.position + (L::COUNT - 1);
        unrolled<L::COUNT - 1>([&](int i) { earlier[i] = own[L::COUNT - 2 - i]; });
      }
    }

    DEVICE Partial total() const {
      int back = 0;
      unrolled<MOST_EARLIER>([&](int i) { back = earlier[i] == best ? i + 1 : back; });
      return {best, last == NOWHERE ? NOWHERE : last - back};
    }
  };
  using Accumulator = If<IS_PACKED<T>, PackedSearch<T, LEAST, ABSOLUTE>, Search>;

  // If no element was found, the outputs get the values that NPP writes in that case.
  template <Statistic S>
  static DEVICE auto evaluate(const Partial& total, const Results& results) {
    const bool found = total.position != NOWHERE;
    if constexpr (S == Statistic::Min || S == Statistic::Max) {
      return found ? total.value : LEAST ? Ends<T>::GREATEST_FINITE : Ends<T>::LEAST_FINITE;
    } else if constexpr (S == Statistic::MinIndex || S == Statistic::MaxIndex) {
      return found ? int(total.position) : 0;
    } else {
      const int nowhere = !LEAST ? INT32_MIN : results.masked ? INT32_MAX : 0;
      const int x = found ? int(total.position % results.width) : nowhere;
      const int y = found ? int(total.position / results.width) : nowhere;
      if constexpr (S == Statistic::MinPoint || S == Statistic::MaxPoint) {
        return Array<int, 2>{{x, y}};
      } else {
        return S == Statistic::MinX || S == Statistic::MaxX ? x : y;
      }
    }
  }
};

template <class T>
using MinIndx = Indx<T, true>;
template <class T>
using MaxIndx = Indx<T, false>;

template <class T, bool ABSOLUTE = false>
struct MinMaxIndx : Both<Indx<T, true, ABSOLUTE>, Indx<T, false, ABSOLUTE>> {
  template <Statistic S, class Total>
  static DEVICE auto evaluate(const Total& total, const Results& results) {
    if constexpr (S == Statistic::Min || S == Statistic::MinIndex || S == Statistic::MinPoint) {
      return MinIndx<T>::template evaluate<S>(total.first, results);
    } else {
      return MaxIndx<T>::template evaluate<S>(total.second, results);
    }
  }
};

template <class T>
using AbsIndx = MinMaxIndx<T, true>;
