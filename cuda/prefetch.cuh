// Prefetches global memory into a cache, ahead of the loads that need it.
#pragma once

#include "types.cuh"

// Prefetches into L2.
DEVICE void prefetch(uintptr_t address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// Prefetches into L1.
DEVICE void prefetch_near(uintptr_t address) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}
