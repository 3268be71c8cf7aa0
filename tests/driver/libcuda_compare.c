/* The stand-in driver, with what `rnpp compare` needs besides. Its device memory is any memory of
 * the process, so rnpp's host backend can work on it, and its events read a made-up clock.
 *
 *   STAND_IN_JIT=1           it accepts PTX. Otherwise it is a driver without its PTX compiler
 *   STAND_IN_DEVICE_ONLY=1   it says that the host cannot access its memory
 */
#include <sys/mman.h>
#include <unistd.h>

#define cuLibraryLoadData load_fatbin
#include "libcuda.c"
#undef cuLibraryLoadData

enum { INVALID_VALUE = 1, NO_JIT = 221, NOT_READY = 600 };

/* Nothing on it ever runs. */
enum { HELD_STREAM = 0x4000 };

/* The microseconds of the first interval that is timed after a copy, and of later ones. */
enum { COLD = 10, WARM = 4 };

typedef struct {
  uintptr_t stream;
  double time;
} Event;

static _Thread_local double now;
static _Thread_local int is_cold;

/* Adds to the time of the interval that is being timed. */
void stand_in_spend(double microseconds) { now += microseconds; }

/* For the calls that would break a capture, on this stream or on another. */
#define ENTER_STREAM(stream) \
  ENTER();                   \
  USE(stream);               \
  REQUIRE(stream != CAPTURING_STREAM && capture_mode == RELAXED)

int cuPointerGetAttribute(uint64_t* value, int attribute, uint64_t address) {
  ENTER();
  const uint64_t page = getpagesize(), start = address / page * page;
  if (msync((void*)start, page, MS_ASYNC) != 0) return INVALID_VALUE;
  switch (attribute) {
    case 4: /* its address on the host */
      return *value = address, getenv("STAND_IN_DEVICE_ONLY") ? INVALID_VALUE : 0;
    case 7: /* the id of its allocation */
      return *value = 1, 0;
    case 11: /* the start and the size of that */
      return *value = start, 0;
    case 12:
      return *value = page, 0;
  }
  REQUIRE(!"a known attribute");
}

int cuMemAllocHost_v2(void** address, size_t bytes) {
  ENTER();
  REQUIRE(contexts[depth] != NULL && capture_mode == RELAXED);
  *address = malloc(bytes);
  return 0;
}

int cuMemcpyAsync(void* to, const void* from, size_t bytes, uintptr_t stream) {
  ENTER_STREAM(stream);
  REQUIRE(stream != HELD_STREAM);
  memcpy(to, from, bytes);
  is_cold = 1;
  return 0;
}

int cuStreamSynchronize(uintptr_t stream) {
  ENTER_STREAM(stream);
  REQUIRE(stream != HELD_STREAM);
  return 0;
}

int cuEventCreate(Event** event, unsigned flags) {
  ENTER();
  REQUIRE(contexts[depth] != NULL && flags == 0);
  *event = calloc(1, sizeof **event);
  return 0;
}

int cuEventRecord(Event* event, uintptr_t stream) {
  ENTER_STREAM(stream);
  *event = (Event){stream, now};
  return 0;
}

int cuEventQuery(const Event* event) {
  ENTER();
  REQUIRE(capture_mode == RELAXED);
  return event->stream == HELD_STREAM ? NOT_READY : 0;
}

int cuEventElapsedTime(float* milliseconds, const Event* first, const Event* last) {
  ENTER();
  *milliseconds = (last->time - first->time + (is_cold ? COLD : WARM)) / 1000;
  is_cold = 0;
  return 0;
}

int cuLibraryLoadData(const void** library, const void* image) {
  if (strncmp(image, "//", 2) != 0) return load_fatbin(library, image);
  ENTER_TO_LOAD();
  *library = image;
  return getenv("STAND_IN_JIT") ? 0 : NO_JIT;
}

int cuLaunchKernel(Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared, uintptr_t stream, void** params,
                   void** extra) {
  ENTER_STREAM(stream);
  REQUIRE(kernel != NULL && grid_x * grid_y * grid_z * x * y * z == 1 && shared == 0);
  REQUIRE(params != NULL && extra == NULL);
  return 0;
}
