// What the benchmark holds rnpp against besides NPP: the floor and CUB. Also its random data.
// Each function enqueues its work and returns a CUDA error code.

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/limits>

struct Call {
  const void* source;
  uint64_t count;
  void* result;
  void* scratch;
  size_t scratch_bytes;
  cudaStream_t stream;
};

// The rows of one source or mask. Several rows must have a step of whole sectors.
struct Rows {
  uint64_t origin, row_bytes, step, rows;
};

namespace {

constexpr int THREADS = 256;
constexpr int IN_FLIGHT = 4;
constexpr int TILE = THREADS * IN_FLIGHT;
constexpr int MOST_PLANES = 3;

// The vectors of the 32-byte sectors that some rows touch.
struct Vectors {
  const uint4* first;
  uint64_t count, row_gap;
  uint32_t columns, first_tile;
};

struct Planes {
  Vectors at[MOST_PLANES];
  uint32_t tiles;
};

// Reads the planes, one after another, and does nothing with them that takes time.
template <bool ONE_ROW>
__global__ void read_only(const Planes planes, uint32_t* never_written) {
  uint32_t seen = 0;
  for (uint32_t tile = blockIdx.x; tile < planes.tiles; tile += gridDim.x) {
    const Vectors plane = tile < planes.at[1].first_tile   ? planes.at[0]
                          : tile < planes.at[2].first_tile ? planes.at[1]
                                                           : planes.at[2];
    uint4 vectors[IN_FLIGHT] = {};
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; ++i) {
      const uint64_t item = uint64_t(tile - plane.first_tile) * TILE + i * THREADS + threadIdx.x;
      const uint32_t row = ONE_ROW ? 0 : uint32_t(item) / plane.columns;
      if (item < plane.count) vectors[i] = __ldcs(plane.first + item + row * plane.row_gap);
    }
#pragma unroll
    for (const uint4 vector : vectors) seen ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (seen == 0x9e3779b9) *never_written = seen;
}

__device__ uint64_t mix(uint64_t bits) {
  bits = (bits + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Random bits, or floats between 0 and 1.
template <class T>
__global__ void fill(T* values, uint64_t count) {
  for (uint64_t i = uint64_t(blockIdx.x) * THREADS + threadIdx.x; i < count;
       i += uint64_t(gridDim.x) * THREADS) {
    values[i] = cuda::std::is_floating_point_v<T> ? T(mix(i) * 0x1p-64) : T(mix(i));
  }
}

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
int with_cub(Call call, Join join, Lift lift, Total start) {
  return cub::DeviceReduce::TransformReduce(
      call.scratch, call.scratch_bytes, static_cast<const T*>(call.source),
      static_cast<Total*>(call.result), uint32_t(call.count), join, lift, start, call.stream);
}

template <class T>
int min_max(Call call) {
  using Limits = cuda::std::numeric_limits<T>;
  return with_cub<T>(call, Widen{}, ToRange{}, Range<T>{Limits::max(), Limits::lowest()});
}

}  // namespace

extern "C" {

// One launch that reads the sectors which the rows touch. With `most_blocks` 0, every block reads
// one tile.
int floor_read(const Rows* rows, size_t count, uint32_t most_blocks, uint32_t* never_written,
               cudaStream_t stream) {
  Planes planes = {};
  for (size_t index = 0; index < MOST_PLANES; ++index) {
    Vectors& plane = planes.at[index];
    plane.first_tile = planes.tiles;
    if (index >= count) continue;
    const Rows& own = rows[index];
    const uint64_t start = own.origin / 32 * 32;
    plane.first = reinterpret_cast<const uint4*>(start);
    plane.columns = (own.origin + own.row_bytes - start + 31) / 32 * 2;
    plane.count = plane.columns * own.rows;
    plane.row_gap = own.step / 16 - plane.columns;
    planes.tiles += (plane.count + TILE - 1) / TILE;
  }
  const uint32_t blocks =
      most_blocks != 0 && most_blocks < planes.tiles ? most_blocks : planes.tiles;
  const auto kernel = rows[0].rows == 1 ? read_only<true> : read_only<false>;
  kernel<<<blocks, THREADS, 0, stream>>>(planes, never_written);
  return cudaGetLastError();
}

// `float_bytes` is 4 or 8 for floats, and 0 for integers.
int fill_random(void* memory, uint64_t bytes, uint32_t float_bytes, cudaStream_t stream) {
  const auto launch = [&](auto* values) {
    fill<<<4096, THREADS, 0, stream>>>(values, bytes / sizeof *values);
    return cudaGetLastError();
  };
  if (float_bytes == 4) return launch(static_cast<float*>(memory));
  if (float_bytes == 8) return launch(static_cast<double*>(memory));
  return launch(static_cast<uint64_t*>(memory));
}

// CUB's way to an operator on one dense channel, named cub_OPERATOR_ELEMENT.
int cub_MinMax_8u(const Call* call) { return min_max<uint8_t>(*call); }
int cub_MinMax_16u(const Call* call) { return min_max<uint16_t>(*call); }
int cub_MinMax_16s(const Call* call) { return min_max<int16_t>(*call); }
int cub_MinMax_32f(const Call* call) { return min_max<float>(*call); }
int cub_NormInf_16s(const Call* call) {
  return with_cub<int16_t>(*call, Greater{}, Magnitude{}, 0);
}
int cub_NormInf_32f(const Call* call) {
  return with_cub<float>(*call, Greater{}, Magnitude{}, 0.f);
}
int cub_NormInf_64f(const Call* call) {
  return with_cub<double>(*call, Greater{}, Magnitude{}, 0.);
}
int cub_NormInf_32fc(const Call* call) {
  return with_cub<float2>(*call, Greater{}, Magnitude{}, 0.f);
}
int cub_NormInf_64fc(const Call* call) {
  return with_cub<double2>(*call, Greater{}, Magnitude{}, 0.);
}
}
