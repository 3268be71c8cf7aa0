/* On a GPU, a plain call follows nppSetStream: it does nothing while that stream waits for a word
 * of host memory, and gives its result afterwards. */
#include "support.h"

#define CU(name, ...) EXPECT(((int (*)())DRIVER_FUNCTION(#name))(__VA_ARGS__) == 0)

enum { NON_BLOCKING = 1, AT_LEAST = 0 };

int main(void) {
  const float values[] = {1, -7, 3};
  float *signal = on_backend(values, sizeof values), *norm;
  volatile unsigned* gate;
  cudaStream_t held;
  Size bytes;
  CU(cuMemAllocHost_v2, &norm, sizeof *norm);
  CU(cuMemAllocHost_v2, &gate, sizeof *gate);
  CU(cuStreamCreate, &held, NON_BLOCKING);
  EXPECT(nppsNormInfGetBufferSize_32f(3, &bytes) == NPP_SUCCESS);
  Npp8u* scratch = nppsMalloc_8u(bytes);
  /* A kernel's first use waits for other streams. */
  EXPECT(nppsNorm_Inf_32f(signal, 3, norm, scratch) == NPP_SUCCESS);
  CU(cuStreamSynchronize, NULL);

  *norm = -1, *gate = 0;
  EXPECT(nppSetStream(held) == NPP_SUCCESS);
  CU(cuStreamWaitValue32_v2, held, gate, 1, AT_LEAST);
  NppStatus status = nppsNorm_Inf_32f(signal, 3, norm, scratch);
  CU(cuStreamSynchronize, NULL);
  const float early = *norm;
  *gate = 1;
  CU(cuStreamSynchronize, held);
  EXPECT(status == NPP_SUCCESS && early == -1 && *norm == 7);
  return 0;
}
