// Counts the blocks of a running kernel. src/gpu/counters.rs gives each stream its own counter.
#pragma once

#include "params.h"
#include "types.cuh"

// Each is zero between kernels.
__device__ unsigned counted_blocks[COUNTERS];

// Counts this block, and says whether it is the last of `blocks`. If so, what the others wrote
// before they were counted is visible, and the counter is back at zero. One thread calls it.
DEVICE bool count_block(unsigned counter, unsigned blocks) {
  unsigned before;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(&counted_blocks[counter]), "r"(blocks - 1)
               : "memory");
  return before == blocks - 1;
}

// Waits until a block has been counted, and makes what it wrote before visible.
DEVICE void await_first_count(unsigned counter) {
  for (unsigned count = 0; count == 0;) {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];"
                 : "=r"(count)
                 : "l"(&counted_blocks[counter])
                 : "memory");
  }
}
