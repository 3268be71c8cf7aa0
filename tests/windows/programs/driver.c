/* The stand-in driver as an nvcuda.dll, which also tells the stream of the last launch. */
#define cuLaunchKernelEx check_launch
#include "../../driver/libcuda.c"
#undef cuLaunchKernelEx

static uintptr_t last_stream = -1;

int cuLaunchKernelEx(const Launch* launch, Kernel* kernel, void** params, void** extra) {
  last_stream = launch->stream;
  return check_launch(launch, kernel, params, extra);
}

int cuStreamGetFlags(uintptr_t stream, unsigned* flags) { return *flags = stream > 2, 0; }

uintptr_t stand_in_last_stream(void) { return last_stream; }
