/* A stand-in for libcuda.so.1. It runs no kernel. It holds each call to the rules of the driver
 * API's documentation, aborts at a breach, and fails on request.
 *
 *   STAND_IN_FAIL=N        the Nth call fails, and prints its name on stdout
 *   STAND_IN_STATE=NAME    until stand_in_mend(): stub, no_device, old_version or no_image
 *   STAND_IN_CONTEXT=NAME  at the start: reset (the primary one is current but stopped), or
 *                          destroyed (another is, for good)
 *   STAND_IN_GPU=small     Turing cards with 4 multiprocessors, in place of two H100s
 *   STAND_IN_LOADER=1      each call goes into the dynamic loader, as some of the driver's do
 *   CUDA_MODULE_LOADING    EAGER, or else loading is lazy
 *   -DCUDA_12_4            a driver that lacks cuStreamGetCtx_v2. Otherwise it is one from CUDA
 *                          12.5 to 12.9, whose cuStreamGetCtx refuses a green context's stream
 *   -DOLD                  a driver from before CUDA 12, which lacks its entry points
 */
#ifndef _WIN32
#include <dlfcn.h>
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = 999, STUB = 34, NO_DEVICE = 100, NO_IMAGE = 209, DESTROYED = 709 };
enum { INVALID_HANDLE = 400, NOT_SUPPORTED = 801, RELAXED = 2 };
enum { CAPTURING_STREAM = 0x1000, FOREIGN_STREAM = 0x2000, GREEN_STREAM = 0x3000 };

static _Atomic int calls, mended, initialised, retained, loads, modules;
static _Thread_local int launches, depth, capture_mode;
static _Thread_local const char* launched[64];
static _Thread_local void* contexts[2];
/* The foreign context is on the second device. */
static char primary, foreign, destroyed;

typedef struct {
  const char* name;
  _Atomic int most_shared[2];
} Kernel;

typedef struct {
  unsigned grid[3], block[3], shared;
  uintptr_t stream;
  int* attributes;
  unsigned attribute_count;
} Launch;

#define REQUIRE(rule)                                             \
  if (!(rule)) {                                                  \
    fprintf(stderr, "stand-in: %s breaks %s\n", __func__, #rule); \
    abort();                                                      \
  }

#define ENTER()                        \
  if (fails(__func__)) return UNKNOWN; \
  REQUIRE(initialised)

/* For the calls that load code. Not every driver allows them while a graph is being captured,
 * unless the thread's capture mode is relaxed. */
#define ENTER_TO_LOAD()             \
  ENTER();                          \
  REQUIRE(capture_mode == RELAXED); \
  ++loads

static int is(const char* variable, const char* value) {
  return getenv(variable) && strcmp(getenv(variable), value) == 0;
}

static int in_state(const char* name) { return !mended && is("STAND_IN_STATE", name); }
static int is_small(void) { return is("STAND_IN_GPU", "small"); }

static int fails(const char* name) {
#ifndef _WIN32
  if (getenv("STAND_IN_LOADER")) dlclose(dlopen("libc.so.6", RTLD_LAZY));
#endif
  if (!getenv("STAND_IN_FAIL") || ++calls != atoi(getenv("STAND_IN_FAIL"))) return 0;
  printf("%s fails\n", name);
  return 1;
}

static int most_shared(void) { return (is_small() ? 64 : 227) << 10; }

static int is_stopped(void) {
  if (contexts[depth] == &destroyed) return 1;
  return contexts[depth] == &primary && !retained;
}

void stand_in_mend(void) {
  mended = 1;
  if (contexts[0] != &destroyed) return;
  REQUIRE(!retained || getenv("STAND_IN_FAIL"));
  contexts[0] = NULL;
}

/* The calls so far that could have waited for running kernels, and the modules now loaded. */
int stand_in_loads(void) { return loads; }
int stand_in_modules(void) { return modules; }

/* These two speak of the calling thread. The first gives each launch's kernel once, then NULL. */
const char* stand_in_take_launch(void) { return launches ? launched[--launches % 64] : NULL; }
int stand_in_is_as_it_was(void) { return depth == 0 && capture_mode == 0; }

int cuInit(unsigned flags) {
  REQUIRE(flags == 0);
  if (fails(__func__)) return UNKNOWN;
  if (in_state("stub")) return STUB;
  if (in_state("no_device")) return NO_DEVICE;
  if (is("STAND_IN_CONTEXT", "reset")) contexts[0] = &primary;
  if (is("STAND_IN_CONTEXT", "destroyed") && !mended) contexts[0] = &destroyed;
  initialised = 1;
  return 0;
}

int cuGetErrorString(int code, const char** text) {
  *text = code == NO_IMAGE ? "no kernel image" : code == STUB ? "a stub library" : NULL;
  return *text == NULL;
}

int cuDriverGetVersion(int* version) {
  if (fails(__func__)) return UNKNOWN;
  *version = in_state("old_version") ? 11080 : 13000;
  return 0;
}

int cuDeviceGetCount(int* count) {
  ENTER();
  *count = 2;
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  ENTER();
  REQUIRE(device == 0 || device == 1);
  switch (attribute) {
    case 1: /* threads in a block */
      return *value = 1024, 0;
    case 8: /* shared memory that a block gets without asking */
      return *value = 48 << 10, 0;
    case 16: /* multiprocessors */
      return *value = is_small() ? 4 : 132, 0;
    case 38: /* L2 cache */
      return *value = (is_small() ? 2 : 50) << 20, 0;
    case 39: /* threads in each */
      return *value = is_small() ? 1024 : 2048, 0;
    case 75: /* compute capability */
      return *value = is_small() ? 7 : 9, 0;
    case 76:
      return *value = is_small() ? 5 : 0, 0;
    case 81: /* shared memory in each */
      return *value = (is_small() ? 64 : 228) << 10, 0;
    case 82: /* registers in each */
      return *value = 64 << 10, 0;
    case 97: /* shared memory that a block may ask for */
      return *value = most_shared(), 0;
    case 111: /* shared memory that the driver keeps for a block */
      return *value = is_small() ? 0 : 1024, 0;
  }
  REQUIRE(!"a known attribute");
}

int cuDeviceGetName(char* name, int bytes, int device) {
  ENTER();
  snprintf(name, bytes, "Stand-in %d", device);
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  ENTER();
  REQUIRE(device == 0);
  *context = &primary;
  ++retained;
  return 0;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  ENTER();
  REQUIRE(device == 0 && retained-- > 0);
  return 0;
}

int cuCtxGetCurrent(void** context) {
  ENTER();
  *context = contexts[depth];
  return 0;
}

int cuCtxSetCurrent(void* context) {
  ENTER();
  REQUIRE(contexts[depth] == NULL);
  contexts[depth] = context;
  return 0;
}

int cuCtxPushCurrent_v2(void* context) {
  ENTER();
  REQUIRE(depth == 0 && context != NULL);
  contexts[++depth] = context;
  return 0;
}

/* A caller can do nothing about a pop that fails, so this one pops all the same. */
int cuCtxPopCurrent_v2(void** context) {
  REQUIRE(depth == 1);
  *context = contexts[depth--];
  ENTER();
  return 0;
}

int cuCtxGetDevice(int* device) {
  ENTER();
  REQUIRE(contexts[depth] != NULL);
  *device = contexts[depth] == &foreign;
  return 0;
}

/* The default streams are those of the current context. */
#define USE(stream)                               \
  REQUIRE(stream > 2 || contexts[depth] != NULL); \
  if (stream <= 2 && is_stopped()) return DESTROYED

int cuStreamGetCtx(uintptr_t stream, void** context) {
  ENTER();
  USE(stream);
#ifndef CUDA_12_4
  if (stream == GREEN_STREAM) return NOT_SUPPORTED;
#endif
  *context = stream == FOREIGN_STREAM ? &foreign : &primary;
  return 0;
}

#ifndef CUDA_12_4
int cuStreamGetCtx_v2(uintptr_t stream, void** context, void** green_context) {
  static char green;
  ENTER();
  USE(stream);
  /* It refuses the per-thread stream of a green context, which could be the current one. */
  if (stream == 2) return INVALID_HANDLE;
  *context = stream == FOREIGN_STREAM ? &foreign : &primary;
  *green_context = stream == GREEN_STREAM ? &green : NULL;
  return 0;
}
#endif

/* A caller can do nothing if it fails to put the mode back, so that takes effect all the same. */
int cuThreadExchangeStreamCaptureMode(int* mode) {
  const int old = capture_mode;
  if (old == RELAXED) capture_mode = *mode;
  ENTER();
  capture_mode = *mode, *mode = old;
  return 0;
}

int cuModuleGetLoadingMode(int* mode) {
  ENTER();
  *mode = is("CUDA_MODULE_LOADING", "EAGER") ? 1 : 2;
  return 0;
}

int cuStreamIsCapturing(uintptr_t stream, int* status) {
  ENTER();
  USE(stream);
  *status = stream == CAPTURING_STREAM;
  return 0;
}

int cuMemAlloc_v2(void** address, size_t bytes) {
  ENTER();
  REQUIRE(contexts[depth] != NULL && bytes != 0);
  if (is_stopped()) return DESTROYED;
  *address = malloc(bytes);
  return 0;
}

int cuMemFree_v2(void* address) {
  ENTER();
  free(address);
  return 0;
}

#ifndef OLD
int cuStreamGetId(uintptr_t stream, uint64_t* id) {
  ENTER();
  USE(stream);
  REQUIRE(stream != CAPTURING_STREAM);
  *id = stream;
  return 0;
}

int cuLibraryLoadData(const void** library, const uint32_t* image) {
  ENTER_TO_LOAD();
  REQUIRE((uintptr_t)image % 8 == 0 && image[0] == 0xba55ed50);
  *library = image;
  ++modules;
  return 0;
}

int cuLibraryUnload(const void* library) {
  ENTER_TO_LOAD();
  REQUIRE(library != NULL && modules-- > 0);
  return 0;
}

int cuLibraryGetKernel(Kernel** kernel, const void* library, const char* name) {
  ENTER_TO_LOAD();
  REQUIRE(library != NULL && strncmp(name, "rnpp_", 5) == 0);
  if (in_state("no_image")) return NO_IMAGE;
  *kernel = malloc(sizeof **kernel);
  (*kernel)->name = name;
  (*kernel)->most_shared[0] = (*kernel)->most_shared[1] = 48 << 10;
  return 0;
}

int cuKernelGetAttribute(int* value, int attribute, Kernel* kernel, int device) {
  ENTER_TO_LOAD();
  REQUIRE(kernel != NULL && (device == 0 || device == 1));
  switch (attribute) {
    case 1: /* static shared memory */
      return *value = 0, 0;
    case 4: /* registers */
      return *value = 64, 0;
  }
  REQUIRE(!"a known attribute");
}

int cuKernelSetAttribute(int attribute, int value, Kernel* kernel, int device) {
  ENTER_TO_LOAD();
  REQUIRE(attribute == 8 && value <= most_shared() && (device == 0 || device == 1));
  kernel->most_shared[device] = value;
  return 0;
}

int cuLaunchKernelEx(const Launch* launch, Kernel* kernel, void** params, void** extra) {
  ENTER();
  USE(launch->stream);
  const unsigned *grid = launch->grid, *block = launch->block;
  REQUIRE(grid[0] - 1 < INT32_MAX && grid[1] - 1 < 65535 && grid[2] - 1 < 65535);
  REQUIRE(block[0] * block[1] * block[2] - 1 < 1024);
  REQUIRE(launch->shared <= (unsigned)kernel->most_shared[launch->stream == FOREIGN_STREAM]);
  REQUIRE(params == NULL && extra[0] == (void*)1 && extra[2] == (void*)2 && extra[4] == NULL);
  REQUIRE(extra[1] != NULL && *(size_t*)extra[3] <= 4096);
  /* An attribute could take the launch out of plain stream order. */
  REQUIRE(launch->attribute_count == 0 && launch->attributes == NULL);
  launched[launches++ % 64] = kernel->name;
  return 0;
}
#endif
