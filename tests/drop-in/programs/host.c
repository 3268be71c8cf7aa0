/* Usage: host LIBRARY FUNCTION. Opens a plug-in with RTLD_LOCAL, and ends with what it returns. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** arguments) {
  void* library = count == 3 ? dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  int (*function)(void) = library ? dlsym(library, arguments[2]) : NULL;
  if (!function) fprintf(stderr, "%s\n", dlerror());
  return function ? function() : 1;
}
