// Computes all of WMSSSIM's remaining scales from one of them, so that one launch can score them.
//
// Pixel i of a scale is the mean of pixels 2i - 1 and 2i of the scale before it, in each direction.
// So after n halvings it is the mean of the 2^n pixels that end at pixel 2^n i, where those before
// the border repeat the first one. All of these sums are exact in floats.
#pragma once

#include "quality/scales.cuh"

static_assert(HALVE_ROWS == 1 << (MOST_SCALES - 2));

// A thread computes HALVE_ROWS pixels of one column of the next scale. At each further scale it has
// half as many rows, and shares its column with twice as many lanes.
template <class T>
DEVICE void halve_tile(const HalveParams& params) {
  const Batch& batch = params.batch;
  const Pair pair(batch, pair_of_block());
  if (!pair.is_valid) return;
  Scale scale(batch, pair, params.scale);
  const unsigned image = blockIdx.x % 2, channel = blockIdx.x / 2 % batch.channels;
  const unsigned tile = blockIdx.x / 2 / batch.channels;
  const int x = tile % params.strips * HALVE_THREADS + threadIdx.x - (HALVE_ROWS - 1);
  const int bottom = tile / params.strips * HALVE_ROWS;

  const auto inside = [](int half, int back, int side) {
    return half <= 0 ? 0 : min(2u * half - back, side - 1u);
  };
  const Plane<T> plane = scale.plane<T>(pair, image, channel);
  const Plane<T> left = plane.from_column(inside(x, 1, scale.width));
  const Plane<T> right = plane.from_column(inside(x, 0, scale.width));
  float means[HALVE_ROWS];
  unrolled<HALVE_ROWS>([&](int i) {
    If<IS_FLOAT<T>, float, int> sum = 0;
    unrolled<2>([&](int back) {
      const int y = inside(bottom - i, back, scale.height);
      sum += __ldg(left.row(y)) + __ldg(right.row(y));
    });
    means[i] = sum / 4.f;
  });

  unrolled<MOST_SCALES - 1>([&](int level) {
    if (params.scale + level + 1 >= MOST_SCALES) return;
    scale = scale.next();
    const Plane<float> target = scale.stored(image, channel);
    const bool writes = x % (1 << level) == 0 && unsigned(x >> level) < scale.width;
    unrolled<HALVE_ROWS>([&](int i) {
      if (i >= HALVE_ROWS >> level) return;
      if (level > 0) {
        const float sum = means[2 * i] + means[2 * i + 1];
        means[i] = (sum + __shfl_xor_sync(WHOLE_WARP, sum, 1 << level >> 1)) / 4;
      }
      const unsigned y = (bottom >> level) - i;
      if (writes && y < scale.height) target.row(y)[x >> level] = means[i];
    });
  });
}

DEVICE void halve(const HalveParams& params) {
  params.scale == 0 ? halve_tile<Npp8u>(params) : halve_tile<Npp32f>(params);
}
