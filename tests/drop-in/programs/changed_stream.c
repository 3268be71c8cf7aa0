/* Prints whether nppSetStream, or the first plain call after it, waits for the stream that it
 * replaces. It tries each kind of stream as the old and as the new one. */
#include <semaphore.h>
#include <time.h>

#include "support.h"

enum { KINDS = 4 };
static const char* const NAMES[KINDS] = {"null", "per-thread", "blocking", "non-blocking"};

static sem_t started, key;
static _Atomic int gave_up;

/* It holds a stream until it gets the key, or until it is plain that the program waits for it. */
static void hold(void* unused) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 2;
  sem_post(&started);
  gave_up = sem_timedwait(&key, &deadline) != 0;
  (void)unused;
}

static cudaStream_t stream_of(int kind) {
  cudaStream_t stream = kind == 1 ? cudaStreamPerThread : NULL;
  EXPECT(kind < 2 || cudaStreamCreateWithFlags(&stream, kind == 3) == cudaSuccess);
  return stream;
}

int main(void) {
  Npp8u* signal = nppsMalloc_8u(2);
  for (int pair = 0; pair < KINDS * KINDS; ++pair) {
    cudaStream_t old = stream_of(pair / KINDS), next = stream_of(pair % KINDS);
    EXPECT(nppSetStream(old) == NPP_SUCCESS && nppsZero_8u(signal, 1) == NPP_SUCCESS);
    EXPECT(sem_init(&started, 0, 0) == 0 && sem_init(&key, 0, 0) == 0);
    gave_up = 0;
    EXPECT(cudaLaunchHostFunc(old, hold, NULL) == cudaSuccess && sem_wait(&started) == 0);
    EXPECT(nppsZero_8u(signal, 1) == NPP_SUCCESS);

    EXPECT(nppSetStream(next) == NPP_SUCCESS && nppGetStream() == next);
    const int in_set = gave_up;
    EXPECT(nppsZero_8u(signal + 1, 1) == NPP_SUCCESS);
    printf("%s to %s: %s\n", NAMES[pair / KINDS], NAMES[pair % KINDS],
           in_set    ? "waits"
           : gave_up ? "the next call waits"
                     : "does not wait");
    EXPECT(sem_post(&key) == 0 && cudaDeviceSynchronize() == cudaSuccess);
  }
  return 0;
}
