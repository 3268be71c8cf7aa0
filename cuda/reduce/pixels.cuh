// Pixels, chunks of them, and their loads.
#pragma once

#include "params.h"
#include "types.cuh"

template <class T, int CHANNELS>
struct Pixels {
  static constexpr int BYTES = sizeof(T) * CHANNELS;
  // BYTES is UNIT, a power of two, times 1 or 3. Every pixel's address is a multiple of UNIT.
  static constexpr int UNIT = BYTES & -BYTES;
  static constexpr int PER_CHUNK = VECTOR_BYTES / UNIT;
  static constexpr int CHUNK_VECTORS = BYTES / UNIT;
  static_assert(UNIT <= VECTOR_BYTES && (CHUNK_VECTORS == 1 || CHUNK_VECTORS == 3));

  using Pixel = Array<Register<T>, CHANNELS>;

  // The fewest pixels that fill whole vectors.
  struct Chunk {
    static constexpr int WORDS = CHUNK_VECTORS * 4;
    static constexpr int ELEMENTS = PER_CHUNK * CHANNELS;
    uint32_t words[WORDS];

    DEVICE T element(int index) const { return reinterpret<Array<T, ELEMENTS>>(words).at[index]; }
  };

  // The pixels from `address` to the first one that starts a vector. 11 is 1/3 modulo 16.
  static DEVICE unsigned head(uintptr_t address) {
    return -unsigned(address) / UNIT * (CHUNK_VECTORS == 3 ? 11 : 1) % PER_CHUNK;
  }

  static DEVICE Chunk load_chunk(uintptr_t address) {
    Chunk chunk;
    unrolled<CHUNK_VECTORS>([&](int vector) {
      uint32_t* to = chunk.words + 4 * vector;
      if constexpr (CHUNK_VECTORS == 1) {
        asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "l"(address));
      } else {
        // Each of these loads takes half of a sector; L1 keeps the other half for the next.
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "l"(address + vector * VECTOR_BYTES));
      }
    });
    return chunk;
  }

  static DEVICE Pixel load_pixel(uintptr_t address) {
    struct alignas(UNIT) Stored {
      T at[CHANNELS];
    };
    const Stored stored = *reinterpret_cast<const Stored*>(address);
    Pixel pixel;
    unrolled<CHANNELS>([&](int channel) { pixel.at[channel] = stored.at[channel]; });
    return pixel;
  }
};
