// The floor, which is one launch that only reads, and the kernel that fills or flushes the cache.

#include <cstdint>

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

// Loads at the normal priority, since streaming loads would evict one another and little else.
__global__ void load_into_cache(const uint4* first, size_t count, uint32_t* never_written) {
  uint32_t seen = 0;
#pragma unroll
  for (int i = 0; i < IN_FLIGHT; ++i) {
    const size_t item = size_t(blockIdx.x) * TILE + i * THREADS + threadIdx.x;
    const uint4 vector = __ldcg(first + min(item, count - 1));
    seen ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (seen == 0x9e3779b9) *never_written = seen;
}

}  // namespace

// Brings a whole number of vectors into the L2 cache, and returns a CUDA error code.
extern "C" int cache_load(const uint4* first, size_t bytes, uint32_t* never_written,
                          cudaStream_t stream) {
  const size_t count = bytes / sizeof(uint4);
  load_into_cache<<<(count + TILE - 1) / TILE, THREADS, 0, stream>>>(first, count, never_written);
  return cudaGetLastError();
}

// Reads the sectors which the rows touch, and returns a CUDA error code. With `most_blocks` 0,
// every block reads one tile.
extern "C" int floor_read(const Rows* rows, size_t count, uint32_t most_blocks,
                          uint32_t* never_written, cudaStream_t stream) {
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
