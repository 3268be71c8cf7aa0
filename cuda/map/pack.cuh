// A "pack" is the run of consecutive elements that one thread loads from an operand or stores to a
// destination, held in 32-bit words. A pack of the function's widest type is a 16-byte vector.
#pragma once

#include "map/params.h"
#include "packed.cuh"

// A pixel of four channels, treated as one element.
template <class T>
struct alignas(4 * sizeof(T)) Quad {
  T at[4];
};

template <class T>
DEVICE T* global(uintptr_t address) {
  return static_cast<T*>(__cvta_global_to_generic(address));
}

// Reads a T from the start of a constant or a parameter in `Settings`.
template <class T>
DEVICE T first_of(const uint32_t (&words)[4]) {
  return reinterpret<T>(words);
}

template <class T, int N>
struct Pack {
  static constexpr int BYTES = N * sizeof(T), WORDS = BYTES / 4;
  struct alignas(BYTES) Vector {
    uint32_t at[WORDS];
  };
  Vector words;

  // Builds a pack from registers that hold one element each.
  template <class V>
  static DEVICE Pack of(const Array<V, N>& values) {
    Pack pack;
    if constexpr (IS_PACKED<T>) {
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

  // Builds a pack from one element, padded with zeros.
  static DEVICE Pack of_one(T element) { return {reinterpret<Vector>(element)}; }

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

  static DEVICE Pack load(uintptr_t address, Access access) {
    if (sizeof(T) == BYTES || access == Access::Aligned) return {*global<Vector>(address)};
    Pack pack;
    if constexpr (IS_PACKED<T>) {
      uint32_t around[WORDS + 1];
      unrolled<WORDS + 1>([&](int i) { around[i] = global<uint32_t>(address / 4 * 4)[i]; });
      unrolled<WORDS>([&](int i) {
        pack.words.at[i] = __funnelshift_r(around[i], around[i + 1], unsigned(address) * 8);
      });
    } else {
      Array<T, N> elements;
      unrolled<N>([&](int i) { elements.at[i] = global<T>(address)[i]; });
      pack = of(elements);
    }
    return pack;
  }

  // This is inline PTX because the compiler would split a plain vectorised store, in order to share
  // its first word with the store of an edge element.
  DEVICE void store(uintptr_t address) const {
    const uint32_t* from = words.at;
    if constexpr (WORDS == 4) {
      asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(from[0]),
                   "r"(from[1]), "r"(from[2]), "r"(from[3]));
    } else if constexpr (WORDS == 2) {
      asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(from[0]), "r"(from[1]));
    } else {
      *global<uint32_t>(address) = from[0];
    }
  }
};
