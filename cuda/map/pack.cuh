// A "pack" is the run of consecutive elements that one thread loads from an operand or stores to a
// destination, held in 32-bit words. A pack of the function's widest type is a 16-byte vector.
// An element that is processed alone is a pack of one.
#pragma once

#include "map/params.h"
#include "map/words.cuh"
#include "packed.cuh"

// A pixel of four channels, treated as one element.
template <class T>
struct alignas(4 * sizeof(T)) Quad {
  uint32_t words[sizeof(T)];
};

// Reads a T from the start of a constant or a parameter in `Settings`.
template <class T>
DEVICE T first_of(const uint32_t (&words)[4]) {
  return reinterpret<T>(words);
}

template <class T, int N>
struct Pack {
  static constexpr int SIZE = sizeof(T), BYTES = N * SIZE, WORDS = (BYTES + 3) / 4;
  struct alignas(4 * WORDS) Vector {
    uint32_t at[WORDS];
  };
  Vector words;

  // Builds a pack from registers that hold one element each.
  template <class V>
  static DEVICE Pack of(const Array<V, N>& values) {
    Pack pack;
    if constexpr (IS_PACKED<T> && N == 1) {
      pack.words.at[0] = values.at[0];
    } else if constexpr (IS_PACKED<T>) {
      unrolled<WORDS>([&](int i) {
        const V* from = values.at + i * (4 / sizeof(T));
        if constexpr (sizeof(T) == 2) {
          pack.words.at[i] = __byte_perm(from[0], from[1], 0x5410);
        } else {
          pack.words.at[i] = __byte_perm(__byte_perm(from[0], from[1], 0x40),
                                         __byte_perm(from[2], from[3], 0x40), 0x5410);
        }
      });
    } else {
      static_assert(sizeof(V) == sizeof(T));
      pack.words = reinterpret<Vector>(values);
    }
    return pack;
  }

  static DEVICE Pack of_one(T element) { return of(Array<Register<T>, 1>{element}); }

  DEVICE T operator[](int i) const {
    if constexpr (IS_PACKED<T>) {
      return T(words.at[i * sizeof(T) / 4] >> 8 * (i * sizeof(T) % 4));
    } else {
      return reinterpret<T>(reinterpret<Array<Array<uint32_t, sizeof(T) / 4>, N>>(words).at[i]);
    }
  }

  // Converts an 8-bit or 16-bit integer by placing it in the low mantissa bits of 2^23. The
  // conversion unit is too slow to handle both the operands and the results.
  DEVICE auto as_float(int i) const {
    if constexpr (IS_PACKED<T>) {
      const int byte = i * sizeof(T) % 4;
      const uint32_t selector = sizeof(T) == 1 ? 0x3004 + byte : 0x3054 + 0x11 * byte;
      const uint32_t word = words.at[i * sizeof(T) / 4] ^ BIAS<T>;
      return __uint_as_float(__byte_perm(0x4b000000, word, selector)) -
             (0x1p23f - Ends<T>::LEAST_FINITE);
    } else {
      return (*this)[i];
    }
  }

  // A misaligned pack of 8-bit or 16-bit elements is loaded as the 32-bit words that hold it, which
  // reach past both of its ends.
  static DEVICE Pack load(uintptr_t address, bool is_aligned = true) {
    Pack pack;
    uint32_t* to = pack.words.at;
    if (N == 1 || is_aligned) {
      load_words<BYTES>(to, address);
    } else if constexpr (IS_PACKED<T>) {
      uint32_t around[WORDS + 1];
      unrolled<WORDS + 1>([&](int i) { load_words<4>(around + i, address / 4 * 4 + 4 * i); });
      unrolled<WORDS>(
          [&](int i) { to[i] = __funnelshift_r(around[i], around[i + 1], unsigned(address) * 8); });
    } else {
      unrolled<N>([&](int i) { load_words<SIZE>(to + i * SIZE / 4, address + i * SIZE); });
    }
    return pack;
  }

  // Only elements of 32 bits or more can be misaligned.
  DEVICE void store(uintptr_t address, bool is_aligned = true) const {
    if (N == 1 || IS_PACKED<T> || is_aligned) return store_words<BYTES>(address, words.at);
    unrolled<N>([&](int i) { store_words<SIZE>(address + i * SIZE, words.at + i * SIZE / 4); });
  }
};

// The number of elements in a pack of a function that has these types.
template <class... T>
constexpr int PACK_LENGTH = VECTOR_BYTES / sizeof(std::aligned_union_t<1, T...>);
