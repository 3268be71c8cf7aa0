// Tracks the least and the greatest element, for the operators that need both.
#pragma once

#include "monoids.cuh"

// Works on the two 16-bit halves of a word at once. Hopper has instructions for that, though not
// for bytes; but the high byte of the least half is the least of the high bytes, so bytes take
// two rounds, one of them shifted.
template <class T, int CHANNELS>
class PackedExtremes {
  static constexpr int PER_WORD = 4 / sizeof(T);
  static constexpr int ROUNDS = PER_WORD / 2;
  // After this many words the channels lie the same way again.
  static constexpr int PERIOD = CHANNELS == 3 ? 3 : (CHANNELS + PER_WORD - 1) / PER_WORD;
  static constexpr bool SIGNED = std::is_signed_v<T>;

  uint32_t least[PERIOD * ROUNDS], greatest[PERIOD * ROUNDS];

 public:
  DEVICE PackedExtremes() {
    unrolled<PERIOD * ROUNDS>([&](int i) {
      least[i] = SIGNED ? 0x7fff7fff : 0xffffffff;
      greatest[i] = ~least[i];
    });
  }

  template <class Chunk>
  DEVICE void add(const Chunk& chunk) {
    unrolled<Chunk::WORDS * ROUNDS>([&](int i) {
      const uint32_t halves = chunk.words[i / ROUNDS] << 8 * (ROUNDS - 1 - i % ROUNDS);
      uint32_t &low = least[i % (PERIOD * ROUNDS)], &high = greatest[i % (PERIOD * ROUNDS)];
      low = SIGNED ? __vmins2(low, halves) : __vminu2(low, halves);
      high = SIGNED ? __vmaxs2(high, halves) : __vmaxu2(high, halves);
    });
  }

  template <class Partials>
  DEVICE void join_into(Partials& partials) const {
    unrolled<PERIOD * PER_WORD>([&](int element) {
      const int i = element / PER_WORD * ROUNDS + element % ROUNDS;
      const int shift = 16 * (element / ROUNDS % 2) + 8 * (ROUNDS - 1);
      partials.at[element % CHANNELS].join({{T(least[i] >> shift)}, {T(greatest[i] >> shift)}});
    });
  }
};

template <class T, bool PACKS = (sizeof(T) < 4)>
struct Extremes {
  using Element = T;
  using Partial = Pair<Min<T>, Max<T>>;
  static DEVICE Partial lift(Register<T> element) { return {{element}, {element}}; }
};

template <class T>
struct Extremes<T, true> : Extremes<T, false> {
  template <int CHANNELS>
  using Packed = PackedExtremes<T, CHANNELS>;
};
