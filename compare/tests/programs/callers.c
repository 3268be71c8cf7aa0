/* Ways in which programs call NPP. Each checks that every call took effect exactly once. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

static NppStreamContext ctx;
static float* counter;

static void add(float* to, long calls, NppStreamContext on) {
  while (calls-- > 0) EXPECT(nppsAddC_32f_I_Ctx(1, to, 1, on) == NPP_SUCCESS);
}

static void some(long calls) {
  add(counter, calls, ctx);
  EXPECT(GET(counter, ctx) == calls);
}

static void* work(void* calls) {
  use_gpu();
  NppStreamContext own = new_stream();
  float* mine = allocate(sizeof *mine);
  add(mine, (long)calls, own);
  EXPECT(GET(mine, own) == (long)calls);
  return NULL;
}

static void threads(long calls) {
  pthread_t all[8];
  for (int i = 0; i < 8; i++) EXPECT(pthread_create(&all[i], NULL, work, (void*)calls) == 0);
  for (int i = 0; i < 8; i++) pthread_join(all[i], NULL);
}

static void crash(long calls) {
  some(calls);
  raise(SIGKILL);
}

/* Asks the command to end, as `timeout` would. */
static void terminated(long calls) {
  some(calls);
  kill(getppid(), SIGTERM);
  sleep(30);
}

static long pages(void) {
  long size;
  FILE* file = fopen("/proc/self/statm", "r");
  EXPECT(file && fscanf(file, "%ld", &size) == 1 && fclose(file) == 0);
  return size;
}

/* Prints by how many pages the address space, which has the device's memory too, has grown. */
static void growth(long calls) {
  add(counter, 100, ctx);
  long before = pages();
  add(counter, calls, ctx);
  printf("%ld\n", pages() - before);
}

/* Prints the microseconds of a queued call on this many floats. */
static void speed(long length) {
  enum { CALLS = 50 };
  struct timespec start, end;
  float* signal = allocate(length * sizeof *signal);
  for (int call = -2; call < CALLS; call++) {
    if (call == 0) finish(ctx.hStream), clock_gettime(CLOCK_MONOTONIC, &start);
    EXPECT(nppsAddC_32f_I_Ctx(1, signal, length, ctx) == NPP_SUCCESS);
  }
  finish(ctx.hStream), clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%.1f\n",
         ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / CALLS);
}

#ifdef STAND_IN
/* A real driver does not work in a forked child. */
static void forked(long calls) {
  int status;
  add(counter, calls, ctx);
  if (fork() == 0) add(counter, calls, ctx), _exit(0);
  EXPECT(wait(&status) > 0 && status == 0);
}

static void on_stream(uintptr_t stream, long calls, long others) {
  add(counter, 1, ctx);
  add(counter, calls, (NppStreamContext){.hStream = (cudaStream_t)stream});
  add(counter, others, ctx);
  EXPECT(*counter == 1 + calls + others);
}

static void only_captured(long calls) {
  add(counter, calls, (NppStreamContext){.hStream = (cudaStream_t)0x1000});
}
static void captured(long calls) { on_stream(0x1000, calls, 1); }
static void held(long calls) { on_stream(0x4000, calls, 1); }
#else
/* One call comes before the capture, and one is made on another stream during it. */
static void captured(long calls) {
  NppStreamContext other = new_stream();
  void *graph, *executable;
  add(counter, 1, ctx);
  finish(ctx.hStream);
  CU(cuStreamBeginCapture_v2, ctx.hStream, 0 /* global */);
  add(counter, calls, ctx);
  add(counter, 1, other);
  CU(cuStreamEndCapture, ctx.hStream, &graph);
  EXPECT(GET(counter, other) == 2);
  CU(cuGraphInstantiateWithFlags, &executable, graph, 0);
  for (int replay = 0; replay < 2; replay++) CU(cuGraphLaunch, executable, ctx.hStream);
  EXPECT(GET(counter, ctx) == 2 + 2 * calls);
}

static void wait_for(void* key) { sem_wait(key); }

/* The stream is released only after its calls, and one on another stream, have returned. */
static void held(long calls) {
  NppStreamContext other = new_stream();
  float* second = allocate(sizeof *second);
  sem_t key;
  alarm(30);
  add(counter, 1, ctx);
  EXPECT(sem_init(&key, 0, 0) == 0);
  CU(cuLaunchHostFunc, ctx.hStream, wait_for, &key);
  add(counter, calls, ctx);
  add(second, 1, other);
  sem_post(&key);
  EXPECT(GET(counter, ctx) == 1 + calls && GET(second, other) == 1);
}

/* After each reset, the program's memory may lie where the tool's was. */
static void reset(long calls) {
  for (int round = 0; round < 3; round++) {
    some(calls);
    EXPECT(nppsMalloc_8u(1 << 20) != NULL);
    CU(cuDevicePrimaryCtxReset_v2, 0);
    use_gpu();
    ctx = new_stream();
    counter = allocate(16 << 20);
    nppsFree(nppsMalloc_8u(1));
  }
}

static void other_memory(long calls) {
  float *pinned, *managed;
  CU(cuMemAllocHost_v2, &pinned, sizeof *pinned);
  CU(cuMemAllocManaged, &managed, sizeof *managed, 1);
  *pinned = *managed = 0;
  add(pinned, calls, ctx);
  add(managed, calls, ctx);
  finish(ctx.hStream);
  EXPECT(*pinned == calls && *managed == calls);
}
#endif

int main(int count, char** arguments) {
  use_gpu();
  ctx = new_stream();
  counter = allocate(sizeof *counter);
  SCENE(some);
  SCENE(threads);
  SCENE(crash);
  SCENE(terminated);
  SCENE(growth);
  SCENE(speed);
  SCENE(captured);
  SCENE(held);
#ifdef STAND_IN
  SCENE(forked);
  SCENE(only_captured);
#else
  SCENE(reset);
  SCENE(other_memory);
#endif
  return 2;
}
