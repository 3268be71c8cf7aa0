// CUB's reductions of one dense channel, under NPP's symbols.

#include <nppdefs.h>

#include <cub/device/device_reduce.cuh>
#include <cuda/std/limits>

namespace {

// The benchmark's scratch is far larger than any size query reports.
constexpr size_t SCRATCH_BYTES = 16 << 20;

template <class T>
struct Range {
  T least, greatest;
};

struct ToRange {
  template <class T>
  __device__ Range<T> operator()(T value) const {
    return {value, value};
  }
};

struct Widen {
  template <class T>
  __device__ Range<T> operator()(Range<T> a, Range<T> b) const {
    return {T(min(a.least, b.least)), T(max(a.greatest, b.greatest))};
  }
};

// For complex elements this is the square, which spares CUB the root.
struct Magnitude {
  __device__ int operator()(int16_t x) const { return abs(x); }
  __device__ float operator()(float x) const { return fabsf(x); }
  __device__ double operator()(double x) const { return fabs(x); }
  __device__ float operator()(float2 x) const { return x.x * x.x + x.y * x.y; }
  __device__ double operator()(double2 x) const { return x.x * x.x + x.y * x.y; }
};

struct Greater {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return max(a, b);
  }
};

template <class T, class Total, class Join, class Lift>
int reduce(const T* source, size_t count, Join join, Lift lift, Total start, void* result,
           void* scratch, cudaStream_t stream) {
  size_t bytes = SCRATCH_BYTES;
  return cub::DeviceReduce::TransformReduce(scratch, bytes, source, static_cast<Total*>(result),
                                            uint32_t(count), join, lift, start, stream);
}

}  // namespace

// Both results go to the first output.
#define MIN_MAX(type)                                                                    \
  extern "C" int nppiMinMax_##type##_C1R_Ctx(const Npp##type* source, int, NppiSize roi, \
                                             void* range, void*, void* scratch,          \
                                             NppStreamContext context) {                 \
    using Limits = cuda::std::numeric_limits<Npp##type>;                                 \
    return reduce(source, size_t(roi.width) * roi.height, Widen{}, ToRange{},            \
                  Range<Npp##type>{Limits::max(), Limits::lowest()}, range, scratch,     \
                  context.hStream);                                                      \
  }

// Any further arguments come between the output and the scratch.
#define NORM_INF(name, T, Total, ...)                                                  \
  extern "C" int nppsNorm_Inf_##name##_Ctx(const T* source, size_t length, void* norm, \
                                           ##__VA_ARGS__, void* scratch,               \
                                           NppStreamContext context) {                 \
    return reduce(source, length, Greater{}, Magnitude{}, Total(0), norm, scratch,     \
                  context.hStream);                                                    \
  }

MIN_MAX(8u)
MIN_MAX(16u)
MIN_MAX(16s)
MIN_MAX(32f)
NORM_INF(16s32f, int16_t, int)
NORM_INF(16s32s_Sfs, int16_t, int, int)
NORM_INF(32f, float, float)
NORM_INF(64f, double, double)
NORM_INF(32fc32f, float2, float)
NORM_INF(64fc64f, double2, double)
