/* Makes one call to each library, and then calls every traversal. It prints how many modules there
 * were after each of the first two calls, and whether anything was loaded later. With an argument
 * the call to libnpps only allocates. */
#include <dlfcn.h>
#include <stdio.h>

#include "traversals.h"

int main(int count, char** arguments) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*loads)(void) = dlsym(driver, "stand_in_loads");
  int (*modules)(void) = dlsym(driver, "stand_in_modules");
  const NppStreamContext plain = {0}, capturing = {.hStream = (cudaStream_t)0x1000};
  int failures = call(count > 1 ? KINDS - 1 : 0, plain) != 0;
  const int of_signals = modules();
  failures += call(2, plain) != 0;
  const int of_both = modules(), before = loads();
  for (int kind = 0; kind < KINDS; ++kind) failures += call(kind, plain) || call(kind, capturing);
  printf("%d %d %d", of_signals, of_both, loads() != before);
  (void)arguments;
  return failures;
}
