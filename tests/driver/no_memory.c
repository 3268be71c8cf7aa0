/* Calls every traversal, and makes a bad call, while librnpp.so's allocations fail from the Nth on,
 * where N is the argument. It prints each status, and then the count of those allocations. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "traversals.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void*, size_t);

static int allocations, first_to_fail;

static int fails(void* caller) {
  Dl_info info;
  if (first_to_fail == 0 || !dladdr(caller, &info) || !strstr(info.dli_fname, "librnpp")) return 0;
  return ++allocations >= first_to_fail;
}

#define UNLESS_IT_FAILS(allocation) (fails(__builtin_return_address(0)) ? NULL : allocation)

void* malloc(size_t bytes) { return UNLESS_IT_FAILS(__libc_malloc(bytes)); }
void* calloc(size_t count, size_t each) { return UNLESS_IT_FAILS(__libc_calloc(count, each)); }
void* realloc(void* old, size_t bytes) { return UNLESS_IT_FAILS(__libc_realloc(old, bytes)); }

int main(int count, char** arguments) {
  const NppStreamContext context = {0};
  first_to_fail = atoi(arguments[count - 1]);
  /* The last kind allocates for the caller. */
  for (int kind = 0; kind < KINDS - 1; ++kind) printf("%d ", call(kind, context));
  printf("%d ", nppsZero_8u(output, 9));
  printf("%d\n", nppsZero_8u(NULL, 9));
  printf("%d", allocations);
  first_to_fail = 0;
  return call(0, context);
}
