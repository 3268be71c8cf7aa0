// The inputs of an operator: a single Sample, or the Lanes of one channel of a chunk.
#pragma once

#include "reduce/params.h"
#include "types.cuh"

// One element of each source, with its position and the call's scalar arguments. A Unary operator
// does not use `b`.
template <class A, class B = A>
struct Sample {
  Register<A> a;
  Register<B> b;
  // The pixel's index in row-major order.
  uint64_t position;
  Scalars scalars;
};

// N elements, packed into 32-bit words.
template <class T, int N>
struct Words {
  static constexpr int COUNT = N * sizeof(T) / 4;
  uint32_t at[COUNT];

  DEVICE Register<T> element(int index) const {
    if constexpr (IS_PACKED<T>) {
      constexpr int PER_WORD = 4 / sizeof(T);
      return T(at[index / PER_WORD] >> 8 * sizeof(T) * (index % PER_WORD));
    } else {
      return reinterpret<Array<T, N>>(at).at[index];
    }
  }

  // Returns the elements shifted by one place: the first is dropped, and `next` is appended.
  DEVICE Words moved_on(Register<T> next) const {
    Words moved;
    unrolled<COUNT>([&](int i) {
      const uint32_t after = i + 1 < COUNT ? at[(i + 1) % COUNT] : reinterpret<uint32_t>(next);
      moved.at[i] = __funnelshift_rc(at[i], after, 8 * sizeof(T));
    });
    return moved;
  }
};

// One channel of N consecutive pixels, held by one thread. These are lanes in the SIMD sense, and
// not the lanes of a warp.
template <class A, class B, int N, bool IS_MASKED>
struct Lanes {
  static constexpr int COUNT = N;
  static constexpr int WORDS = Words<A, N>::COUNT;
  static constexpr bool MASKED = IS_MASKED;

  Words<A, N> a;
  Words<B, N> b;
  // For each element of `a`, all ones if the mask selects it, and zeros if not.
  Words<A, N> keep;
  uint64_t position;
  Scalars scalars;

  DEVICE Sample<A, B> sample(int index) const {
    return {a.element(index), b.element(index), position + index, scalars};
  }

  DEVICE uint32_t kept_bits(int word) const { return MASKED ? keep.at[word] : ~0u; }

  DEVICE bool is_kept(int index) const {
    return kept_bits(index * sizeof(A) / 4) >> 8 * (index * sizeof(A) % 4) & 1;
  }
};
