// Lets a launch overlap the end of the kernel before it in the stream (programmatic dependent
// launch). src/gpu/kernel.rs asks for that only where the code is from PTX 9.0 or later.
#pragma once

#include "types.cuh"

// Every kernel calls this before it touches global memory.
DEVICE void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  // A next kernel that asked to start early now may; it too waits for this one's writes.
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}
