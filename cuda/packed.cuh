// Arithmetic on the bytes or halves of a word.
#pragma once

#include "types.cuh"

// A word with `value` in each of its Ts.
template <class T>
DEVICE constexpr uint32_t in_each(uint32_t value) {
  return value * (sizeof(T) == 1 ? 0x01010101u : 0x00010001u);
}

// XOR with this keeps the order of Ts and makes them unsigned.
template <class T>
constexpr uint32_t BIAS = !std::is_signed_v<T> ? 0
                          : sizeof(T) == 1     ? 0x80808080u
                                               : 0x80008000u;

// Picks four of eight bytes, by the digits of `selector`. A digit of 8 or more picks a sign.
DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
  return picked;
}

// (word & kept) ^ flipped in one instruction. With two constants the compiler takes two.
DEVICE uint32_t and_xor(uint32_t word, uint32_t kept, uint32_t flipped) {
  asm("lop3.b32 %0, %0, %1, %2, 0x6a;" : "+r"(word) : "r"(kept), "r"(flipped));
  return word;
}

// `sum` plus the products of the Ts of `a`, bytes or halves, with the leading bytes of `b`.
template <class T>
DEVICE int dot(uint32_t a, uint32_t b, int sum) {
  using Word = If<std::is_signed_v<T>, int, unsigned>;
  return sizeof(T) == 1 ? __dp4a(Word(a), Word(b), Word(sum))
                        : __dp2a_lo(Word(a), Word(b), Word(sum));
}

// |a - b| for each T, unsigned.
template <class T>
DEVICE uint32_t distances(uint32_t a, uint32_t b) {
  a ^= BIAS<T>, b ^= BIAS<T>;
  return sizeof(T) == 1 ? __vabsdiffu4(a, b) : __vmaxu2(a, b) - __vminu2(a, b);
}

// The least or the greatest T of many words. Hopper has instructions for halves but not for
// bytes; the high byte of the best half is the best of the high bytes, so bytes go in twice.
template <class T, bool LEAST>
class PackedBest {
  static constexpr bool SIGNED = std::is_signed_v<T>;
  uint32_t halves = (SIGNED ? 0x80008000 : 0) ^ (LEAST ? ~0u : 0);

  static DEVICE uint32_t better(uint32_t a, uint32_t b) {
    if (LEAST) return SIGNED ? __vmins2(a, b) : __vminu2(a, b);
    return SIGNED ? __vmaxs2(a, b) : __vmaxu2(a, b);
  }

 public:
  DEVICE void add(uint32_t word) {
    halves = better(halves, word);
    if (sizeof(T) == 1) halves = better(halves, word << 8);
  }

  DEVICE T best() const { return T(better(halves, halves << 16) >> (32 - 8 * sizeof(T))); }
};
