// What an operator is given: a single sample, or the lanes of one channel of a chunk.
#pragma once

#include "reduce/params.h"
#include "types.cuh"

// One element of each source, and what goes with it. A Unary operator has no `b`.
template <class A, class B = A>
struct Sample {
  Register<A> a;
  Register<B> b;
  // The pixel's place in row-major order.
  uint64_t position;
  Scalars scalars;
};

// N elements, packed into words.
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

  // All but the first element, and then `next`.
  DEVICE Words moved_on(Register<T> next) const {
    Words moved;
    unrolled<COUNT>([&](int i) {
      const uint32_t after = i + 1 < COUNT ? at[(i + 1) % COUNT] : reinterpret<uint32_t>(next);
      moved.at[i] = __funnelshift_rc(at[i], after, 8 * sizeof(T));
    });
    return moved;
  }
};

// One channel of N pixels in a row.
template <class A, class B, int N, bool IS_MASKED>
struct Lanes {
  static constexpr int COUNT = N;
  static constexpr int WORDS = Words<A, N>::COUNT;
  static constexpr bool MASKED = IS_MASKED;

  Words<A, N> a;
  Words<B, N> b;
  // Ones in the place of each element of `a` that the mask keeps.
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
