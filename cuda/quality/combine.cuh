// Combines the partial sums of the `score` kernel's blocks into a final score. Each block handles
// one channel of one pair, and each of its warps handles one scale.
#pragma once

#include "quality/scales.cuh"

// Returns the factor that scale `index` contributes to the score.
DEVICE double factor_of(const CombineParams& params, const Pair& pair, unsigned index) {
  const Batch& batch = params.batch;
  const Scale scale(batch, pair, index);
  const unsigned width = scale.width - 2 * margin(batch), height = scale.height - 2 * margin(batch);
  const unsigned blocks = div_ceil(width, STRIP_COLUMNS) * div_ceil(height, params.rows[index]);
  const Sums sums = total_of<3>(scale.sums(blockIdx.x), blocks);
  const double windows = double(width) * height;
  double mean = sums.at[0] / windows;
  if (batch.metric != Metric::MsSsim) return mean;
  mean *= sums.at[1] / windows;
  if (index == MOST_SCALES - 1) mean *= sums.at[2] / windows;
  return powf(fabs(mean), params.exponents[index]);
}

DEVICE void combine(const CombineParams& params) {
  __shared__ double factors[MOST_SCALES];
  const unsigned index = pair_of_block(), scale = threadIdx.x / WARP;
  if (index >= params.batch.count) return;
  const Pair pair(params.batch, index);
  const double factor = pair.is_valid ? factor_of(params, pair, scale) : Ends<double>::NOT_A_NUMBER;
  if (threadIdx.x % WARP == 0) factors[scale] = factor;
  __syncthreads();
  if (threadIdx.x > 0) return;
  double product = 1;
  for (unsigned each = 0; each < blockDim.x / WARP; ++each) product *= factors[each];
  params.batch.scores[uint64_t(index) * params.batch.channels + blockIdx.x] = product;
}
