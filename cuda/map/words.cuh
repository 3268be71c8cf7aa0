// Loads and stores of 1 to 16 bytes of global memory, which are aligned to their size.
//
// These are inline PTX for two reasons. The compiler would split a plain vectorised store in order
// to share a word of it with another branch's store. And nvcc 13.0 never finishes compiling the
// kernel for rows if its addresses go through __cvta_global_to_generic.
#pragma once

#include "types.cuh"

// One or two bytes go into the low bits of a word.
template <int BYTES>
DEVICE void load_words(uint32_t* to, uintptr_t address) {
  if constexpr (BYTES == 16) {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "l"(address));
  } else if constexpr (BYTES == 8) {
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(to[0]), "=r"(to[1]) : "l"(address));
  } else {
    asm volatile("ld.global.u%2 %0, [%1];" : "=r"(to[0]) : "l"(address), "n"(8 * BYTES));
  }
}

template <int BYTES>
DEVICE void store_words(uintptr_t address, const uint32_t* from) {
  if constexpr (BYTES == 16) {
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(from[0]),
                 "r"(from[1]), "r"(from[2]), "r"(from[3]));
  } else if constexpr (BYTES == 8) {
    asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(from[0]), "r"(from[1]));
  } else {
    asm volatile("st.global.u%2 [%0], %1;" ::"l"(address), "r"(from[0]), "n"(8 * BYTES));
  }
}
