/* A plain call follows nppSetStream: on a stream that waits for an event it returns at once, does
 * nothing until the event fires, and then sees the data that the stream has copied in meanwhile.
 * With OPEN, libnppc is not linked, and the argument names the file to open. */
#include <semaphore.h>
#include <unistd.h>

#include "support.h"

static void wait_for(void* semaphore) { sem_wait(semaphore); }

int main(int count, char** arguments) {
#ifdef OPEN
  NppStatus (*set_stream)(cudaStream_t) =
      count == 2 ? dlsym(dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL), "nppSetStream") : NULL;
  EXPECT(set_stream != NULL);
#else
  NppStatus (*set_stream)(cudaStream_t) = nppSetStream;
  (void)count, (void)arguments;
#endif
  /* A call that waited for the stream would never return. */
  alarm(30);
  const float before[] = {1, 2, 1}, after[] = {1, -7, 3};
  float *signal = on_backend(before, sizeof before), *update = on_backend(after, sizeof after);
  float* norm;
  Size bytes;
  EXPECT(cudaMallocHost((void**)&norm, sizeof *norm) == cudaSuccess);
  EXPECT(nppsNormInfGetBufferSize_32f(3, &bytes) == NPP_SUCCESS);
  Npp8u* scratch = nppsMalloc_8u(bytes);
  EXPECT(nppsNorm_Inf_32f(signal, 3, norm, scratch) == NPP_SUCCESS);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && *norm == 2);
  *norm = -1;

  cudaStream_t gate, held;
  cudaEvent_t opened;
  sem_t key;
  EXPECT(sem_init(&key, 0, 0) == 0 && cudaEventCreate(&opened) == cudaSuccess);
  EXPECT(cudaStreamCreateWithFlags(&gate, cudaStreamNonBlocking) == cudaSuccess);
  EXPECT(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking) == cudaSuccess);
  EXPECT(set_stream(held) == NPP_SUCCESS);
  EXPECT(cudaLaunchHostFunc(gate, wait_for, &key) == cudaSuccess);
  EXPECT(cudaEventRecord(opened, gate) == cudaSuccess);
  EXPECT(cudaStreamWaitEvent(held, opened, 0) == cudaSuccess);
  EXPECT(cudaMemcpyAsync(signal, update, sizeof after, cudaMemcpyDefault, held) == cudaSuccess);

  EXPECT(nppsNorm_Inf_32f(signal, 3, norm, scratch) == NPP_SUCCESS);
  EXPECT(cudaStreamSynchronize(NULL) == cudaSuccess && *norm == -1);
  sem_post(&key);
  EXPECT(cudaStreamSynchronize(held) == cudaSuccess && *norm == 7);
  return 0;
}
