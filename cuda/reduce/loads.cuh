// Loads a pixel or a chunk (see sources.cuh) of one image, and deinterleaves a chunk's channels.
#pragma once

#include "packed.cuh"
#include "reduce/params.h"
#include "reduce/samples.cuh"

// Loads BYTES bytes (4, 8 or 16) with one instruction. The address must be a multiple of BYTES.
template <int BYTES>
DEVICE void load_words(uint32_t* to, uintptr_t address) {
  if constexpr (BYTES == 16) {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "l"(address));
  } else if constexpr (BYTES == 8) {
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(to[0]), "=r"(to[1]) : "l"(address));
  } else {
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(to[0]) : "l"(address));
  }
}

// Addressing and loads for the pixels of a source or a mask.
template <class T, int CHANNELS>
struct Pixels {
  static constexpr int BYTES = sizeof(T) * CHANNELS;
  // BYTES is UNIT, a power of two, times 1 or 3. Every pixel's address is a multiple of UNIT.
  static constexpr int UNIT = BYTES & -BYTES;
  static_assert(UNIT <= VECTOR_BYTES && (BYTES == UNIT || BYTES == 3 * UNIT));

  static DEVICE uintptr_t address(const Rows& rows, unsigned row, uint64_t x) {
    return rows.origin + int64_t(int(row)) * rows.step + x * BYTES;
  }

  // Returns the number of pixels from `address` to the first pixel that is 16-byte aligned. For
  // three channels this needs a division by 3 modulo 16, which is a multiplication by 11.
  static DEVICE unsigned head(uintptr_t address) {
    return -unsigned(address) / UNIT * (BYTES == UNIT ? 1 : 11) % (VECTOR_BYTES / UNIT);
  }

  // Holds all channels of one pixel, or just one channel if COUNT is 1.
  template <int COUNT>
  class Pixel {
    static constexpr bool IN_WORDS = COUNT == 4;
    If<IN_WORDS, Words<T, 4>, Array<Register<T>, COUNT>> stored;

   public:
    DEVICE void load(uintptr_t address) {
      if constexpr (IN_WORDS) {
        load_words<BYTES>(stored.at, address);
      } else {
        unrolled<COUNT>([&](int i) { stored.at[i] = reinterpret_cast<const T*>(address)[i]; });
      }
    }

    DEVICE Register<T> channel(int index) const {
      if constexpr (IN_WORDS) {
        return stored.element(index);
      } else {
        return stored.at[index];
      }
    }
  };

  // Holds N consecutive pixels of a row.
  template <int N>
  class Chunk {
    static constexpr int WORDS = N * BYTES / 4;
    static constexpr bool SHIFTS = UNIT < 4;
    uint32_t words[WORDS + SHIFTS];
    unsigned shift;

    template <int WIDTH, int COUNT>
    DEVICE void load_each(uintptr_t address) {
      unrolled<COUNT>(
          [&](int i) { load_words<WIDTH>(words + i * WIDTH / 4, address + i * WIDTH); });
    }

   public:
    // An unaligned chunk is read with narrow loads, as the aligned words that contain it. L1 serves
    // those loads, as it serves the second half of each sector when a chunk has several vectors.
    DEVICE void load(uintptr_t address, bool aligned) {
      constexpr int WIDE = N * BYTES < VECTOR_BYTES ? N * BYTES : VECTOR_BYTES;
      constexpr int NARROW = SHIFTS ? 4 : UNIT;
      // If this word were left unset, each load would have to wait for the one before it.
      if constexpr (SHIFTS) words[WORDS] = 0;
      if (aligned || WIDE == UNIT) {
        load_each<WIDE, N * BYTES / WIDE>(address);
      } else {
        load_each<NARROW, N * BYTES / NARROW + SHIFTS>(address / NARROW * NARROW);
      }
      shift = unsigned(address) * 8;
    }

    // Shifts the words of an unaligned chunk into place. Call this between the load and the first
    // use.
    DEVICE void settle(bool aligned) {
      if constexpr (SHIFTS) {
        if (aligned) return;
        unrolled<WORDS>([&](int i) { words[i] = __funnelshift_r(words[i], words[i + 1], shift); });
      }
    }

    // Extracts one channel's elements. With three channels, `index` may be a run-time value.
    DEVICE Words<T, N> channel(int index) const {
      Words<T, N> one;
      unrolled<Words<T, N>::COUNT>([&](int i) { one.at[i] = pick(words + i * CHANNELS, index); });
      return one;
    }

   private:
    // Gathers one word of one channel from the CHANNELS interleaved words that hold its pixels.
    static DEVICE uint32_t pick(const uint32_t* from, int channel) {
      if constexpr (CHANNELS == 1) {
        return from[0];
      } else if constexpr (sizeof(T) == 4) {
        return CHANNELS == 4  ? from[channel]
               : channel == 0 ? from[0]
               : channel == 1 ? from[1]
                              : from[2];
      } else if constexpr (CHANNELS == 3) {
        uint32_t of_two = 0, with_third = 0;
        unrolled<4>([&](unsigned to) {
          const unsigned byte = (to / sizeof(T) * 3 + channel) * sizeof(T) + to % sizeof(T);
          of_two |= byte % 8 << 4 * to;
          with_third |= (byte < 8 ? to : byte - 4) << 4 * to;
        });
        return permute(permute(from[0], from[1], of_two), from[2], with_third);
      } else {
        const uint32_t half = channel % 2 == 0 ? 0x5410 : 0x7632;
        if (sizeof(T) == 2) return permute(from[channel / 2], from[2 + channel / 2], half);
        // Each inner permute serves two channels.
        const uint32_t pair = channel < 2 ? 0x5140 : 0x7362;
        return permute(permute(from[0], from[1], pair), permute(from[2], from[3], pair), half);
      }
    }
  };
};

// Expands a byte mask to elements of type T: an element is all ones if its mask byte is not 0.
template <class T, int N>
DEVICE Words<T, N> spread_mask(const Words<uint8_t, N>& mask) {
  Words<T, N> keep;
  unrolled<Words<T, N>::COUNT>([&](unsigned word) {
    const uint32_t bytes = mask.at[word / sizeof(T)];
    const uint32_t signs = ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes;
    uint32_t selector = 0;
    unrolled<4>([&](unsigned to) { selector |= (8 + (4 * word + to) / sizeof(T) % 4) << 4 * to; });
    keep.at[word] = permute(signs, 0, selector);
  });
  return keep;
}
