// Adds the blocks' partial sums in a fixed order, and writes the scores. Each block takes one
// channel of one pair, and each of its warps takes one scale.
#pragma once

#include "fidelity/pair.cuh"

// Gives every lane of the warp the total.
DEVICE double total_of(const double* sums, unsigned count) {
  // Issuing several loads before the first addition lets their latencies overlap.
  constexpr int AT_ONCE = 8;
  double total = 0;
#pragma unroll 1
  for (unsigned first = threadIdx.x % WARP; first < count; first += AT_ONCE * WARP) {
    double loaded[AT_ONCE];
    unrolled<AT_ONCE>(
        [&](int i) { loaded[i] = first + i * WARP < count ? sums[first + i * WARP] : 0; });
    unrolled<AT_ONCE>([&](int i) { total += loaded[i]; });
  }
  for (int distance = 1; distance < WARP; distance *= 2) {
    total += __shfl_xor_sync(WHOLE_WARP, total, distance);
  }
  return total;
}

// The factor that a scale with this total contributes to the score.
DEVICE float factor_of(const Params& params, const Scale& scale, double total) {
  if (params.is_psnr) {
    const bool has_gain = params.element_bytes == sizeof(float);
    const double range = has_gain ? params.range : double(params.range) / params.gain;
    return 10 * log10(range * range * scale.width * scale.height / total);
  }
  const float mean = total / (double(scale.width - (TAPS - 1)) * (scale.height - (TAPS - 1)));
  if (params.scale_count == 1 || mean == 1) return mean;
  if (mean < 0) return 0;
  const float power = powf(mean, scale.exponent);
  return power > 1 ? 1 : power;
}

DEVICE void finish(const Params& params, const Pair& pair) {
  __shared__ float factors[MOST_SCALES];
  const unsigned channel = blockIdx.x, index = threadIdx.x / WARP;
  const Scale& scale = params.scales[index];
  const double total = pair.is_valid() ? total_of(pair.sums(index, channel), scale.blocks)
                                       : Ends<double>::NOT_A_NUMBER;
  if (threadIdx.x % WARP == 0) factors[index] = factor_of(params, scale, total);
  __syncthreads();
  if (threadIdx.x > 0) return;
  float product = 1;
  for (unsigned each = 0; each < params.scale_count; ++each) product *= factors[each];
  params.scores[uint64_t(pair.index) * params.channels + channel] = product;
}
