// MSE and PSNR of a batch. The general reduction kernel needs a plan from the host, which cannot
// read a batch's descriptors in device memory. So this is a simpler reduction, in which each block
// works out its own share.
#pragma once

#include "counters.cuh"
#include "quality/pairs.cuh"
#include "reduce/loads.cuh"

// Returns the number of blocks that work on a pair. A smaller pair of an _Advanced batch uses
// fewer, because its scratch has room for fewer partial sums.
DEVICE unsigned blocks_of(const Pair& pair, const ErrorParams& params) {
  const uint64_t pixels = uint64_t(pair.width) * pair.height;
  return min((pixels + ERROR_BLOCK_PIXELS - 1) / ERROR_BLOCK_PIXELS, uint64_t(params.blocks));
}

// Sums this thread's squared errors, in a grid-stride loop over chunks of 16 pixels.
template <int CHANNELS>
DEVICE Sums squared_errors(const Pair& pair, unsigned blocks) {
  constexpr int PIXELS = VECTOR_BYTES;
  const Image &a = pair.images[0], &b = pair.images[1];
  const bool aligned = (a.origin | a.step | b.origin | b.step) % VECTOR_BYTES == 0;
  const unsigned across = div_ceil(pair.width, PIXELS), threads = blocks * ERROR_THREADS;
  const unsigned first = blockIdx.x * ERROR_THREADS + threadIdx.x;
  uint64_t totals[CHANNELS] = {};
  for (unsigned column = first % across, y = first / across; y < pair.height;) {
    const unsigned x = column * PIXELS, rest = pair.width - x;
    const auto start = [&](const Image& image) {
      return image.origin + int64_t(int(y)) * image.step + x * CHANNELS;
    };
    int sums[CHANNELS] = {};
    // An unaligned chunk is loaded as the aligned words that contain it, which must lie in the row.
    if (aligned ? rest >= PIXELS : x > 0 && rest >= PIXELS + 4) {
      typename Pixels<Npp8u, CHANNELS>::template Chunk<PIXELS> of_a, of_b;
      of_a.load(start(a), aligned), of_b.load(start(b), aligned);
      of_a.settle(aligned), of_b.settle(aligned);
      unrolled<CHANNELS>([&](int channel) {
        const auto words_a = of_a.channel(channel), words_b = of_b.channel(channel);
        unrolled<PIXELS / 4>([&](int i) {
          const uint32_t errors = distances<Npp8u>(words_a.at[i], words_b.at[i]);
          sums[channel] = dot<Npp8u>(errors, errors, sums[channel]);
        });
      });
    } else {
      const auto of_a = reinterpret_cast<const Npp8u*>(start(a));
      const auto of_b = reinterpret_cast<const Npp8u*>(start(b));
#pragma unroll 4
      for (unsigned pixel = 0; pixel < min(rest, PIXELS); ++pixel) {
        unrolled<CHANNELS>([&](int channel) {
          const int error = of_a[pixel * CHANNELS + channel] - of_b[pixel * CHANNELS + channel];
          sums[channel] += error * error;
        });
      }
    }
    unrolled<CHANNELS>([&](int channel) { totals[channel] += unsigned(sums[channel]); });
    column += threads % across, y += threads / across;
    if (column >= across) column -= across, ++y;
  }
  Sums sums{};
  unrolled<CHANNELS>([&](int channel) { sums.at[channel] = totals[channel]; });
  return sums;
}

template <int CHANNELS>
DEVICE void write_scores(const Batch& batch, unsigned index, const Pair& pair, const Sums& sums) {
  unrolled<CHANNELS>([&](int channel) {
    double score = Ends<double>::NOT_A_NUMBER;
    if (pair.is_valid) score = sums.at[channel] / (double(pair.width) * pair.height);
    if (batch.metric == Metric::Psnr) score = 10 * log10(255 * 255 / score);
    batch.scores[uint64_t(index) * CHANNELS + channel] = score;
  });
}

// One block merges the partial sums and writes the scores of all pairs. The fewer pairs there are,
// the more lanes work on each.
template <int CHANNELS>
DEVICE void write_all_scores(const ErrorParams& params) {
  const Batch& batch = params.batch;
  unsigned lanes = WARP;
  while (lanes > 1 && lanes * batch.count > ERROR_THREADS) lanes /= 2;
  for (unsigned first = 0; first < batch.count; first += ERROR_THREADS / lanes) {
    const unsigned index = first + threadIdx.x / lanes;
    const Pair pair(batch, index);
    const Sums sums = total_of(pair.scratch, pair.is_valid ? blocks_of(pair, params) : 0, lanes);
    if (index < batch.count && threadIdx.x % lanes == 0)
      write_scores<CHANNELS>(batch, index, pair, sums);
  }
}

template <int CHANNELS>
DEVICE void errors(const ErrorParams& params) {
  if (params.handover != Handover::FromScratch) {
    const unsigned index = pair_of_block();
    if (index >= params.batch.count) return;
    const Pair pair(params.batch, index);
    const unsigned blocks = pair.is_valid ? blocks_of(pair, params) : 0;
    Sums sums = blockIdx.x < blocks ? squared_errors<CHANNELS>(pair, blocks) : Sums{};
    add_block<ERROR_THREADS>(sums);
    if (params.handover == Handover::Direct) {
      if (threadIdx.x == 0) write_scores<CHANNELS>(params.batch, index, pair, sums);
      return;
    }
    if (threadIdx.x == 0 && blockIdx.x < blocks) pair.scratch[blockIdx.x] = sums;
    if (params.handover == Handover::ToNextLaunch) return;
    const unsigned all = params.blocks * params.batch.count;
    if (!__syncthreads_or(threadIdx.x == 0 && count_block(params.counter, all))) return;
  }
  write_all_scores<CHANNELS>(params);
}

#define RNPP_ERRORS_KERNEL(name, channels)                       \
  extern "C" __global__ void __launch_bounds__(ERROR_THREADS, 4) \
      name(const __grid_constant__ ErrorParams params) {         \
    errors<channels>(params);                                    \
  }
