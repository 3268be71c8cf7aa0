// Computes MS-SSIM*'s next scale. Each warp moves down a strip of one image, and applies one of the
// filters in filters.cuh.
#pragma once

#include "prefetch.cuh"
#include "quality/filters.cuh"
#include "quality/scales.cuh"

static_assert(LOW_PASS_COLUMNS == (WARP - 2) * LANE_RESULTS);

// A lane's pixels from two rows, whose loads may still be in flight. The image's borders are
// mirrored.
template <class T>
class RowPair {
  Plane<T> plane;
  unsigned width, height, left;
  // Whether the columns of all lanes of the warp lie inside the image.
  bool inside;
  // Whether, in addition, the pixels are aligned bytes. Each row is then loaded as two words.
  bool packed;
  Loaded<T> loaded[2][LANE_PIXELS];

  DEVICE void load_inside(Loaded<T>* to, const T* from) {
    if constexpr (IS_FLOAT<T>) {
      unrolled<LANE_PIXELS / 4>([&](int i) { Loaded<T>::load_vector(to + 4 * i, from + 4 * i); });
    } else if (packed) {
      Loaded<T>::load_words(to, from);
    } else {
      unrolled<LANE_PIXELS>([&](int i) { to[i].load(from + i); });
    }
  }

 public:
  DEVICE RowPair(Plane<T> plane, const Scale& scale, unsigned left)
      : plane(plane), width(scale.width), height(scale.height), left(left) {
    inside = __all_sync(WHOLE_WARP, left <= width - LANE_PIXELS);
    packed = !IS_FLOAT<T> && inside && (uintptr_t(plane.origin) | plane.step) % LANE_PIXELS == 0;
  }

  DEVICE void load(unsigned top) {
    const T* rows[2];
    unrolled<2>([&](int odd) { rows[odd] = plane.row(mirrored(top + odd, height)); });
    if (inside) {
      unrolled<2>([&](int odd) { load_inside(loaded[odd], rows[odd] + left); });
    } else {
      // The empty asm hides that these columns are loop-invariant. Otherwise the compiler would
      // keep them in registers, which would cost every warp and not only those at a border.
      unsigned first = left;
      asm volatile("" : "+r"(first));
      unrolled<LANE_PIXELS>([&](int i) {
        unrolled<2>([&](int odd) { loaded[odd][i].load(rows[odd] + mirrored(first + i, width)); });
      });
    }
    const unsigned later = top + LOW_PASS_ROWS_AHEAD;
    if (left < width && later < height - 1) {
      unrolled<2>([&](int odd) { prefetch(uintptr_t(plane.row(later + odd) + left)); });
    }
  }

  DEVICE LanePixels row(int odd) const {
    LanePixels pixels;
    if (packed) {
      unrolled<LANE_PIXELS>([&](int i) { pixels.at[i] = loaded[odd][i / 4].byte(i % 4); });
    } else {
      unrolled<LANE_PIXELS>([&](int i) { pixels.at[i] = loaded[odd][i].value(); });
    }
    return pixels;
  }
};

template <class T, class Filter>
DEVICE void low_pass(const LowPassParams& params) {
  Filter filter(params.filter);
  const Pair pair(params.batch, 0);
  const Scale from(params.batch, pair, params.scale), to = from.next();
  const unsigned image = blockIdx.x % 2, tile = blockIdx.x / 2, lane = threadIdx.x % WARP;
  const unsigned warp = (tile % params.tiling.strips * LOW_PASS_THREADS + threadIdx.x) / WARP;
  if (warp * LOW_PASS_COLUMNS >= to.width) return;

  // These are coordinates in the output. The first and the last lane write nothing, and only supply
  // the halo to their neighbours.
  const int left = warp * LOW_PASS_COLUMNS + (lane - 1) * LANE_RESULTS;
  const int top = tile / params.tiling.strips * params.tiling.rows;
  const int bottom = min(top + params.tiling.rows, to.height);
  const bool writes = lane > 0 && lane < WARP - 1 && left < int(to.width);
  const Plane<float> target = to.stored(image, 0);
  RowPair<T> rows(from.plane<T>(pair, image, 0), from, 2u * left);
  rows.load(2u * top - REACH);
#pragma unroll 1
  for (int y = top - REACH; y < bottom; ++y) {
    const LanePixels even = rows.row(0), odd = rows.row(1);
    rows.load(2u * y + REACH + 2);
    const float4 results = reinterpret<float4>(filter.take(even, odd));
    if (writes && y >= top) __stwb(reinterpret_cast<float4*>(target.row(y) + left), results);
  }
}
