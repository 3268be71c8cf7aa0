// A slow kernel: it waits for the host to open a gate, and only then writes its output.

#include <cstdint>

extern "C" __global__ void gated_copy(uint8_t* to, const uint8_t* from, size_t bytes,
                                      const volatile int* gate, uint64_t admits_next) {
#if __CUDA_ARCH__ >= 900
  // Lets the next kernel start at once, so that one which reads too early gets stale data.
  if (admits_next) asm volatile("griddepcontrol.launch_dependents;");
#endif
  // It gives up after about ten seconds, so that a call which blocks fails rather than hangs.
  const long long start = clock64();
  while (*gate == 0 && clock64() - start < 20'000'000'000) __nanosleep(1000);
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}
