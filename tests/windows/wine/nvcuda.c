/* An nvcuda.dll for Wine, which passes each call on to the Linux driver. functions.inc lists them.
 * Every argument is an integer or a pointer, and a function ignores those that it does not take. */
#include <dlfcn.h>
#include <stdint.h>

enum { NOT_FOUND = 500 };

typedef uint64_t Word;
typedef int Function(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

#define FORWARD(name)                                                                        \
  __attribute__((ms_abi)) int forward_##name(Word a, Word b, Word c, Word d, Word e, Word f, \
                                             Word g, Word h, Word i, Word j, Word k) {       \
    static Function* _Atomic function;                                                       \
    if (!function) function = (Function*)dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name);     \
    return function ? function(a, b, c, d, e, f, g, h, i, j, k) : NOT_FOUND;                 \
  }

#include "functions.inc"
