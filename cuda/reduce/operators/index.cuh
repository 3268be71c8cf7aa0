// The least and the greatest value, and where they first occur.
#pragma once

#include "reduce/operator.cuh"

constexpr uint64_t NOWHERE = UINT64_MAX;

// The first of the least values so far, or of the greatest, and its position.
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
      // The value fits above the position, of which 48 bits are plenty.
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

// Finds among packed integers by keys: each has its value, turned so that less is better, above
// its place in the chunk. One minimum then settles both.
template <class T, bool LEAST, bool ABSOLUTE>
class PackedSearch {
  static constexpr int BITS = 8 * sizeof(T);
  // Where a key starts in its word: those of bytes take the high half.
  static constexpr int LOW = 32 - 2 * BITS;
  static constexpr uint32_t TURN = BIAS<T> ^ (LEAST ? 0 : ~0u);
  static constexpr uint32_t VALUES = sizeof(T) == 1 ? 0xff00ff00 : 0xffff0000;
  // A new key's place is raised above the best one's, so that only a better value wins.
  static constexpr int RAISED = 16;
  // No key has all the bits of its place set.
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
      // The lower elements of the word's keys, and then the upper ones.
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

// With ABSOLUTE it is of absolute values, where the most negative integer counts as the greatest.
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

  // Keeps the first chunk with the best value, and looks for the value's place in it at the end.
  class Search {
    static constexpr int MOST_EARLIER = VECTOR_BYTES / sizeof(T) - 1;
    T best = Partial{}.value;
    // The position of the chunk's last element, and the values before that one, nearest first.
    uint64_t last = NOWHERE;
    T earlier[MOST_EARLIER];

   public:
    // Only chunks of floats can be shorter than a vector, and nothing equals their NaN.
    DEVICE Search() {
      unrolled<MOST_EARLIER>([&](int i) { earlier[i] = Ends<T>::NOT_A_NUMBER; });
    }

    template <class L>
    DEVICE void add(const L& lanes) {
      static_assert(IS_FLOAT<T> || (!L::MASKED && L::COUNT == MOST_EARLIER + 1));
      T own[L::COUNT], extreme;
      unrolled<L::COUNT>([&](int i) {
        own[i] = lift(lanes.sample(i)).value;
        // All ones is a NaN, which is never found.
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

  // Where nothing was found, the values are those that NPP leaves.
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
