/* What the test programs share. They get their memory from nppsMalloc, so they run on either
 * backend. */
#include <npp.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(condition)                                             \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      exit(1);                                                        \
    }                                                                 \
  } while (0)

/* As programs that build with several releases choose it. */
#if NPP_VERSION >= 12205
typedef size_t Size;
#else
typedef int Size;
#endif

#ifdef _WIN32
#include <windows.h>
#define DRIVER LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32)
#define DRIVER_FUNCTION(name) (void*)GetProcAddress(DRIVER, name)
#define DLL(name) \
  (NPP_VER_MAJOR == 11 ? name "64_11" : NPP_VER_MAJOR == 12 ? name "64_12" : name "64_13")
/* Looked up, so that a program also links with NVIDIA's libraries alone. */
#define rnppGetBackendName                                                     \
  ((const char* (*)(void))(void*)GetProcAddress(GetModuleHandleA(DLL("npps")), \
                                                "rnppGetBackendName"))
#else
#include <dlfcn.h>
#define DRIVER_FUNCTION(name) dlsym(dlopen("libcuda.so.1", RTLD_NOW), name)
/* Weak, so that a program also links with NVIDIA's libraries alone. */
const char* rnppGetBackendName(void) __attribute__((weak));
#endif

static inline void transfer(void* to, const void* from, size_t bytes) {
  const char* backend = rnppGetBackendName ? rnppGetBackendName() : NULL;
  EXPECT(backend && getenv("EXPECTED_BACKEND") && !strcmp(backend, getenv("EXPECTED_BACKEND")));
  if (strcmp(backend, "cuda") == 0) {
    int (*through_driver)(void*, const void*, size_t) = DRIVER_FUNCTION("cuMemcpy");
    EXPECT(through_driver(to, from, bytes) == 0);
  } else {
    memcpy(to, from, bytes);
  }
}

static inline void* on_backend(const void* data, size_t bytes) {
  void* memory = nppsMalloc_8u(bytes);
  EXPECT(memory != NULL);
  transfer(memory, data, bytes);
  return memory;
}
