// Lets a launch overlap the end of the kernel before it in the stream (programmatic dependent
// launch). src/gpu/kernel.rs asks for that only where the code is from PTX 9.0 or later.
#pragma once

#include "types.cuh"

// Every kernel calls this before it reads or writes global memory.
DEVICE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Once all blocks are here, a next kernel that asked to start early may. Call it when the bulk of
// the work is done: blocks that start while multiprocessors are still busy are spread unevenly.
DEVICE void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Starts to bring memory into L2. This may come before the wait, since L2 sees every later write.
DEVICE void prefetch(uintptr_t address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }
