/* What the test programs share. With STAND_IN they run on the stand-in driver, whose device memory
 * is the heap, and make no call to it themselves. */
#include <dlfcn.h>
#include <npp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                             \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      exit(1);                                                        \
    }                                                                 \
  } while (0)

/* Calls the driver with up to six integers and pointers, all of which are passed in registers. */
#define CU(name, ...) EXPECT(CU_WITH(#name, __VA_ARGS__, 0, 0, 0, 0, 0) == 0)
#define CU_WITH(name, a, b, c, d, e, f, ...)                                                       \
  ((int (*)(size_t, size_t, size_t, size_t, size_t, size_t))dlsym(                                 \
      dlopen("libcuda.so.1", RTLD_NOW), name))((size_t)(a), (size_t)(b), (size_t)(c), (size_t)(d), \
                                               (size_t)(e), (size_t)(f))

#ifdef STAND_IN
static inline void use_gpu(void) {}
static inline void* allocate(size_t bytes) { return calloc(bytes, 1); }
static inline void transfer(void* to, const void* from, size_t bytes) { memcpy(to, from, bytes); }
static inline void finish(cudaStream_t stream) { (void)stream; }
static inline NppStreamContext new_stream(void) {
  static _Atomic uintptr_t next = 0x10000;
  return (NppStreamContext){.hStream = (cudaStream_t)next++};
}
#else
static inline void use_gpu(void) {
  void* primary;
  CU(cuInit, 0);
  CU(cuDevicePrimaryCtxRetain, &primary, 0);
  CU(cuCtxSetCurrent, primary);
}

static inline void finish(cudaStream_t stream) { CU(cuStreamSynchronize, stream); }

static inline void* allocate(size_t bytes) {
  void* memory;
  CU(cuMemAlloc_v2, &memory, bytes);
  CU(cuMemsetD8_v2, memory, 0, bytes);
  finish(NULL);
  return memory;
}

static inline void transfer(void* to, const void* from, size_t bytes) {
  CU(cuMemcpy, to, from, bytes);
  finish(NULL);
}

static inline NppStreamContext new_stream(void) {
  NppStreamContext it = {.nStreamFlags = 1};
  CU(cuStreamCreate, &it.hStream, it.nStreamFlags);
  CU(cuDeviceGetAttribute, &it.nMaxThreadsPerBlock, 1, 0);
  CU(cuDeviceGetAttribute, &it.nSharedMemPerBlock, 8, 0);
  CU(cuDeviceGetAttribute, &it.nMultiProcessorCount, 16, 0);
  CU(cuDeviceGetAttribute, &it.nMaxThreadsPerMultiProcessor, 39, 0);
  CU(cuDeviceGetAttribute, &it.nCudaDevAttrComputeCapabilityMajor, 75, 0);
  CU(cuDeviceGetAttribute, &it.nCudaDevAttrComputeCapabilityMinor, 76, 0);
  return it;
}
#endif

static inline void* upload(const void* data, size_t bytes) {
  void* memory = allocate(bytes);
  transfer(memory, data, bytes);
  return memory;
}

/* The value at a device address, once the stream's work has ended. */
#define GET(address, context)                  \
  ({                                           \
    __typeof__(*(address)) value;              \
    finish((context).hStream);                 \
    transfer(&value, (address), sizeof value); \
    value;                                     \
  })

/* A program has several scenes, and its first argument names one. The second is a number. */
#define SCENE(name) \
  if (strcmp(arguments[1], #name) == 0) return name(count > 2 ? atol(arguments[2]) : 0), 0
