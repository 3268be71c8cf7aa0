// CUB's histograms under NPP's symbols.

#include <nppdefs.h>

#include <algorithm>
#include <cub/device/device_histogram.cuh>

namespace {

constexpr size_t SCRATCH_BYTES = 1 << 30;

void* scratch() {
  static void* memory = nullptr;
  if (memory == nullptr) cudaMalloc(&memory, SCRATCH_BYTES);
  return memory;
}

template <int COUNTED, class T>
cuda::std::array<T, COUNTED> first(const T* items) {
  cuda::std::array<T, COUNTED> copy;
  std::copy_n(items, COUNTED, copy.begin());
  return copy;
}

template <int STORED, int COUNTED, class T>
int even(const T* pixels, int step, NppiSize roi, int** counts, int* levels, int* lower, int* upper,
         cudaStream_t stream) {
  size_t bytes = SCRATCH_BYTES;
  return cub::DeviceHistogram::MultiHistogramEven<STORED, COUNTED>(
      scratch(), bytes, pixels, first<COUNTED>(counts), first<COUNTED>(levels),
      first<COUNTED>(lower), first<COUNTED>(upper), roi.width, roi.height, size_t(step), stream);
}

template <int STORED, int COUNTED, class T, class Level>
int range(const T* pixels, int step, NppiSize roi, int** counts, const Level** edges, int* levels,
          cudaStream_t stream) {
  size_t bytes = SCRATCH_BYTES;
  return cub::DeviceHistogram::MultiHistogramRange<STORED, COUNTED>(
      scratch(), bytes, pixels, first<COUNTED>(counts), first<COUNTED>(levels),
      first<COUNTED>(edges), roi.width, roi.height, size_t(step), stream);
}

}  // namespace

#define EVEN(type, layout, stored, counted, each, array)                                     \
  extern "C" int nppiHistogramEven_##type##_##layout##R_Ctx(                                 \
      const Npp##type* pixels, int step, NppiSize roi, int* each counts, int each levels,    \
      int each lower, int each upper, void*, NppStreamContext context) {                     \
    return even<stored, counted>(pixels, step, roi, array counts, array levels, array lower, \
                                 array upper, context.hStream);                              \
  }

#define RANGE(type, Level, layout, stored, counted, each, array)                                  \
  extern "C" int nppiHistogramRange_##type##_##layout##R_Ctx(                                     \
      const Npp##type* pixels, int step, NppiSize roi, int* each counts, const Level* each edges, \
      int each levels, void*, NppStreamContext context) {                                         \
    return range<stored, counted>(pixels, step, roi, array counts, array edges, array levels,     \
                                  context.hStream);                                               \
  }

// One channel takes values where several take arrays.
#define LAYOUTS(form, ...)                                          \
  form(__VA_ARGS__, C1, 1, 1, , &) form(__VA_ARGS__, C3, 3, 3, *, ) \
      form(__VA_ARGS__, C4, 4, 4, *, ) form(__VA_ARGS__, AC4, 4, 3, *, )

LAYOUTS(EVEN, 8u)
LAYOUTS(EVEN, 16u)
LAYOUTS(EVEN, 16s)
LAYOUTS(RANGE, 8u, int)
LAYOUTS(RANGE, 16u, int)
LAYOUTS(RANGE, 16s, int)
LAYOUTS(RANGE, 32f, float)
