/* The process's first calls, while another thread is in dlopen of a plug-in whose constructor makes
 * the same calls. That thread has the loader's lock, so a call that held a lock of its own while it
 * waited for the loader would never return.
 *
 * Usage: PROGRAM PLUG_IN N, where the plug-in is this file built with PLUG_IN. It starts to load
 * when the main thread makes its Nth call to dlopen. If there is no such call, the status is 3. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <npp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern sem_t constructing;
void use_npp(void);

#ifdef PLUG_IN
__attribute__((constructor)) static void construct(void) {
  sem_post(&constructing);
  use_npp();
}
#else
sem_t constructing;

void use_npp(void) {
  enum { LENGTH = 1 << 16 };
  Npp8u* memory = nppsMalloc_8u(4 * LENGTH + (1 << 20));
  Npp32f* signal = (Npp32f*)memory;
  Npp8u* scratch = memory + 4 * LENGTH + 16;
  if (!memory || nppsZero_32f(signal, LENGTH) != NPP_SUCCESS ||
      nppsNorm_Inf_32f(signal, LENGTH, signal + LENGTH, scratch) != NPP_SUCCESS) {
    _exit(1);
  }
}

static _Thread_local int calls_left;
static pthread_t loader;
static char* plug_in;
static void* (*real_dlopen)(const char*, int);

static void* load(void* path) { return real_dlopen(path, RTLD_NOW); }

/* The CUDA runtime inside NVIDIA's libnppc calls the loader under a lock of its own. A load that
 * starts just then deadlocks with NVIDIA's libnpps too, so those calls are not counted. */
static int is_nvidias(void* caller) {
  Dl_info info;
  return dladdr(caller, &info) && strstr(info.dli_fname, "/libnppc.so") &&
         !strstr(info.dli_fname, "/standalone/");
}

void* dlopen(const char* path, int flags) {
  if (!real_dlopen) real_dlopen = dlsym(RTLD_NEXT, "dlopen");
  if (calls_left > 0 && !is_nvidias(__builtin_return_address(0)) && --calls_left == 0) {
    pthread_create(&loader, NULL, load, plug_in);
    sem_wait(&constructing);
  }
  return real_dlopen(path, flags);
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  alarm(20);
  /* The driver's own start calls the loader under a lock, so it is done first. */
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *loaded;
  if (driver) ((int (*)(unsigned))dlsym(driver, "cuInit"))(0);
  sem_init(&constructing, 0, 0);
  plug_in = arguments[1], calls_left = atoi(arguments[2]);
  use_npp();
  if (calls_left > 0) return 3;
  pthread_join(loader, &loaded);
  return loaded == NULL;
}
#endif
