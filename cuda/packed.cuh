// SIMD arithmetic on 8-bit or 16-bit integers that are packed into a 32-bit word. In all of rnpp's
// kernels, a "half" of a word is a 16-bit integer, never a half-precision float.
#pragma once

#include "types.cuh"

// Returns a word with `value` in each of its packed elements of type T.
template <class T>
DEVICE constexpr uint32_t in_each(uint32_t value) {
  return value * (sizeof(T) == 1 ? 0x01010101u : 0x00010001u);
}

// XOR with this mask maps packed elements of type T to unsigned ones, and preserves their order.
template <class T>
constexpr uint32_t BIAS = !std::is_signed_v<T> ? 0
                          : sizeof(T) == 1     ? 0x80808080u
                                               : 0x80008000u;

// PTX's byte permute: each hexadecimal digit of `selector` picks one of the eight input bytes. A
// digit of 8 or more fills the result's byte with the sign bit of the picked byte.
DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
  return picked;
}

// Computes (word & kept) ^ flipped in one instruction. The compiler would emit two instructions
// when both masks are constants.
DEVICE uint32_t and_xor(uint32_t word, uint32_t kept, uint32_t flipped) {
  asm("lop3.b32 %0, %0, %1, %2, 0x6a;" : "+r"(word) : "r"(kept), "r"(flipped));
  return word;
}

// Adds to `sum` the dot product of the packed 8-bit or 16-bit elements of `a` with the low bytes of
// `b` (dp4a or dp2a).
template <class T>
DEVICE int dot(uint32_t a, uint32_t b, int sum) {
  using Word = If<std::is_signed_v<T>, int, unsigned>;
  return sizeof(T) == 1 ? __dp4a(Word(a), Word(b), Word(sum))
                        : __dp2a_lo(Word(a), Word(b), Word(sum));
}

// Returns |a - b| for each pair of packed elements, as packed unsigned elements.
template <class T>
DEVICE uint32_t distances(uint32_t a, uint32_t b) {
  a ^= BIAS<T>, b ^= BIAS<T>;
  return sizeof(T) == 1 ? __vabsdiffu4(a, b) : __vmaxu2(a, b) - __vminu2(a, b);
}

// Accumulates the minimum (if LEAST) or the maximum of the packed elements of many words. Hopper
// has SIMD min and max instructions for 16-bit elements but not for bytes. A 16-bit comparison also
// finds the extreme of the high bytes, so a word of bytes is added twice: once as it is, and once
// shifted left by a byte.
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
