// Atomic counters that synchronise the blocks of a running kernel. src/gpu/counters.rs gives each
// stream its own counter.
#pragma once

#include "params.h"
#include "types.cuh"

// Every counter is zero between kernels.
__device__ unsigned counted_blocks[COUNTERS];

// Increments the counter for this block, and returns whether this block is the last of `blocks` to
// do so. If it is, what the other blocks wrote before their increments is visible to it, and the
// counter has wrapped back to zero. Only one thread of each block calls this.
DEVICE bool count_block(unsigned counter, unsigned blocks) {
  unsigned before;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(&counted_blocks[counter]), "r"(blocks - 1)
               : "memory");
  return before == blocks - 1;
}

// Spins until some block has incremented the counter. What that block wrote before its increment is
// then visible.
DEVICE void await_first_count(unsigned counter) {
  for (unsigned count = 0; count == 0;) {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];"
                 : "=r"(count)
                 : "l"(&counted_blocks[counter])
                 : "memory");
  }
}
