// A slow kernel: it waits for the host to open a gate, if it has one, and only then writes its
// output. It never waits for the kernel before it, even if it was launched to start early.

#include <cstdint>

extern "C" __global__ void gated_copy(uint8_t* to, const uint8_t* from, size_t bytes,
                                      const volatile int* gate) {
#if __CUDA_ARCH__ >= 900
  // Lets the next kernel start at once, so that one which reads too early gets stale data.
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  // It gives up after about ten seconds, so that a call which blocks fails rather than hangs.
  const long long start = clock64();
  while (gate && *gate == 0 && clock64() - start < 20'000'000'000) __nanosleep(1000);
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}
