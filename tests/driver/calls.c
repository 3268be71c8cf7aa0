/* Calls a function of each traversal, on each kind of stream, against the stand-in driver. A call
 * that fails is printed and, once the driver is mended, made again. */
#include <dlfcn.h>
#include <rnpp.h>
#include <stdio.h>

#include "traversals.h"

int main(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  void (*mend)(void) = dlsym(driver, "stand_in_mend");
  int (*is_as_it_was)(void) = dlsym(driver, "stand_in_is_as_it_was");
  /* The null and the per-thread stream, one that is being captured, one of another context, and
   * one of a green context. */
  const size_t streams[] = {0, 2, 0x1000, 0x2000, 0x3000};
  for (int stream = 0; stream < 5; ++stream) {
    for (int kind = 0; kind < KINDS; ++kind) {
      const NppStreamContext context = {.hStream = (cudaStream_t)streams[stream]};
      const int status = call(kind, context);
      if (!is_as_it_was()) puts("a context stayed pushed, or the capture mode changed");
      if (status == NPP_SUCCESS) continue;
      mend();
      const int again = call(kind, context);
      printf("%d, then %d\n", status, again);
      if (again != NPP_SUCCESS) return 0;
    }
  }
  puts(rnppGetBackendName());
}
