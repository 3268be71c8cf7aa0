// Writes MS-SSIM's four smaller scales in one launch.
//
// Halving gives an odd side a zero at its start. That is the same as padding the source with zeros,
// above and on the left, to 16 times the size of the last scale, and then halving evenly. A thread
// takes two columns of the 16 padded rows under one row of the last scale. It adds rows in its
// registers, and columns by shuffles.
#pragma once

#include "fidelity/pair.cuh"

constexpr int LAST_SCALE = MOST_SCALES - 1;

// Whether a pixel of a padded scale is in the scale itself, and where.
struct Unpadded {
  unsigned x, y;
  bool exists;

  DEVICE Unpadded(const Params& params, int index, unsigned padded_x, unsigned padded_y) {
    const Scale &own = params.scales[index], &last = params.scales[LAST_SCALE];
    // In the padding, these wrap around.
    x = padded_x + own.width - (last.width << (LAST_SCALE - index));
    y = padded_y + own.height - (last.height << (LAST_SCALE - index));
    exists = x < own.width && y < own.height;
  }
};

// Half of the mean of a 2x2 box. The sum of two large floats could overflow, but their quarters
// not.
DEVICE float half_box(float upper, float lower) { return 0.25f * upper + 0.25f * lower; }

DEVICE void halve(const Params& params, const Pair& pair) {
  constexpr int ROWS = 1 << (LAST_SCALE - 1);
  if (!pair.is_valid()) return;
  const unsigned which = blockIdx.x % 2, channel = blockIdx.x / 2 % params.channels;
  const unsigned tile = blockIdx.x / 2 / params.channels;
  const unsigned strips = div_ceil(params.scales[LAST_SCALE].width * ROWS, HALVE_THREADS);
  // `column` is of the padded second scale, and `band` is a row of the last one.
  const unsigned column = tile % strips * HALVE_THREADS + threadIdx.x, band = tile / strips;

  float means[ROWS];
  const Plane source = pair.plane(0, which, channel);
  with_type(params.element_bytes, [&](auto zero) {
    // All loads come before the first use of any, so that their latencies overlap.
    Register<decltype(zero)> boxes[ROWS][4];
    unrolled<4 * ROWS>([&](int i) {
      const Unpadded pixel(params, 0, 2 * column + i % 2, band * 2 * ROWS + i / 2);
      boxes[i / 4][i % 4] =
          pixel.exists ? __ldg(source.at<decltype(zero)>(pixel.x, pixel.y)) : zero;
    });
    unrolled<ROWS>([&](int i) {
      means[i] = half_box(boxes[i][0], boxes[i][2]) + half_box(boxes[i][1], boxes[i][3]);
    });
  });

  unrolled<LAST_SCALE>([&](int shift) {
    // This many adjacent lanes hold each column of the scale, and the first of them writes it.
    const int lanes = 1 << shift, rows = ROWS >> shift;
    const Plane plane = pair.plane(shift + 1, which, channel);
    unrolled<ROWS>([&](int i) {
      if (i >= rows) return;
      if (shift > 0) {
        const float own = half_box(means[2 * i], means[2 * i + 1]);
        means[i] = own + __shfl_xor_sync(WHOLE_WARP, own, lanes / 2);
      }
      const Unpadded pixel(params, shift + 1, column >> shift, band * rows + i);
      if (pixel.exists && column % lanes == 0) *plane.at<float>(pixel.x, pixel.y) = means[i];
    });
  });
}
