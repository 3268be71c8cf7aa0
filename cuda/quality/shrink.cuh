// Downsamples a source for SSIM, by taking the mean of a box around every `factor`th pixel.
//
// A block computes a strip of the output, row by row. First each thread sums four byte columns (one
// word) down the height of the boxes. Then each thread sums the columns of one box from shared
// memory.
#pragma once

#include "packed.cuh"
#include "quality/scales.cuh"

// Sums each of the four byte columns at `offset` over `rows` rows from `top`. Columns at or beyond
// `end` count as zero.
DEVICE Array<unsigned, 4> sum_down(const Image& image, unsigned height, unsigned top, unsigned rows,
                                   unsigned offset, unsigned end) {
  const auto row = [&](int y) { return image.origin + offset + int64_t(y) * image.step; };
  Array<unsigned, 4> sums{};
  if ((image.origin | image.step) % 4 == 0 && offset + 4 <= end && top <= height - rows) {
#pragma unroll 8
    for (unsigned y = 0; y < rows; ++y) {
      const uint32_t word = *reinterpret_cast<const uint32_t*>(row(top + y));
      unrolled<4>([&](int i) { sums.at[i] = dot<Npp8u>(word, 1 << 8 * i, sums.at[i]); });
    }
  } else {
#pragma unroll 4
    for (unsigned y = 0; y < rows; ++y) {
      const auto bytes = reinterpret_cast<const Npp8u*>(row(mirrored(top + y, height)));
      unrolled<4>([&](int i) { sums.at[i] += offset + i < end ? bytes[i] : 0; });
    }
  }
  return sums;
}

DEVICE void shrink(const ShrinkParams& params) {
  constexpr unsigned SPAN = 4 * SHRINK_THREADS;
  // One word of padding after every 32 avoids bank conflicts between boxes of any width.
  __shared__ unsigned columns[SPAN + SPAN / WARP];
  const auto column = [&](unsigned byte) -> unsigned& { return columns[byte + byte / WARP]; };
  const Batch& batch = params.batch;
  const Pair pair(batch, pair_of_block());
  if (!pair.is_valid) return;
  const Scale scale(batch, pair, 0);
  const unsigned factor = batch.first_factor, channels = batch.channels;
  const unsigned image = blockIdx.x % 2, tile = blockIdx.x / 2;
  const unsigned left = tile % params.tiling.strips * params.columns;
  const unsigned top = tile / params.tiling.strips * params.tiling.rows;
  const unsigned right = min(left + params.columns, scale.width);
  const unsigned bottom = min(top + params.tiling.rows, scale.height);
  // The first box starts outside the image, so its unsigned coordinate wraps around.
  const auto start_of = [&](unsigned box) { return box * factor - factor / 2; };

  // A box that is centred beyond the border is mirrored onto one pixel before its own start, so the
  // strip starts a pixel early.
  const unsigned begin = left == 0 ? 0 : (start_of(left) - 1) * channels / 4 * 4;
  const unsigned end = min(start_of(right), pair.width) * channels;
  const unsigned x = left + threadIdx.x / channels, channel = threadIdx.x % channels;
  const Plane<float> target = scale.stored(image, channel).from_column(x);
  const float weight = 1.f / (factor * factor);
#pragma unroll 1
  for (unsigned y = top; y < bottom; ++y) {
    unsigned sum = 0;
    // Only a box that is about a thousand bytes wide or more needs a second iteration.
#pragma unroll 1
    for (unsigned first = begin; first < end; first += SPAN) {
      const unsigned offset = first + 4 * threadIdx.x;
      if (offset < end) {
        const auto sums = sum_down(pair.image(image), pair.height, start_of(y), factor, offset,
                                   pair.width * channels);
        unrolled<4>([&](int i) { column(4 * threadIdx.x + i) = sums.at[i]; });
      }
      __syncthreads();
      for (unsigned i = 0; x < right && i < factor; ++i) {
        const unsigned byte = mirrored(start_of(x) + i, pair.width) * channels + channel - first;
        if (byte < SPAN) sum += column(byte);
      }
      __syncthreads();
    }
    // Only the sum of a box that is over 256 pixels wide can have more bits than a float.
    const float rounded = sum, rest = int(sum - unsigned(rounded));
    if (x < right) *target.row(y) = fmaf(rounded, weight, rest * weight);
  }
}
