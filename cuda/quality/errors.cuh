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

// Sums this thread's squared errors. A row's body is read in chunks of 16 pixels, and the pixels at
// its edges are read one by one, in groups of 4.
template <int CHANNELS>
DEVICE Array<ErrorSum, CHANNELS> squared_errors(const Pair& pair, unsigned blocks) {
  constexpr unsigned PIXELS = VECTOR_BYTES, GROUP = 4;
  const Image &a = pair.images[0], &b = pair.images[1];
  // If all rows of both images are aligned alike, the body starts at the first aligned pixel. Other
  // chunks are loaded as the aligned words that contain them, which must lie in the row.
  const bool aligned = ((a.origin ^ b.origin) | a.step | b.step) % VECTOR_BYTES == 0;
  static_assert(CHANNELS == 1 || CHANNELS == 3, "three times 11 is 1, modulo 16");
  const unsigned to_aligned = -unsigned(a.origin) * (CHANNELS == 1 ? 1 : 11) % VECTOR_BYTES;
  const unsigned head = min(aligned ? to_aligned : GROUP, pair.width), tail = aligned ? 0 : GROUP;
  const unsigned chunks = (max(pair.width - head, tail) - tail) / PIXELS;
  const unsigned first = blockIdx.x * ERROR_THREADS + threadIdx.x, threads = blocks * ERROR_THREADS;
  const auto start = [&](const Image& image, unsigned x, int y) {
    return image.origin + int64_t(y) * image.step + x * CHANNELS;
  };
  Array<ErrorSum, CHANNELS> totals;
  for_own_cells(chunks, pair.height, first, threads, [&](unsigned chunk, unsigned y) {
    const unsigned x = head + chunk * PIXELS;
    typename Pixels<Npp8u, CHANNELS>::template Chunk<PIXELS> of_a, of_b;
    of_a.load(start(a, x, y), aligned), of_b.load(start(b, x, y), aligned);
    of_a.settle(aligned), of_b.settle(aligned);
    unrolled<CHANNELS>([&](int channel) {
      const auto words_a = of_a.channel(channel), words_b = of_b.channel(channel);
      unsigned sum = 0;
      unrolled<PIXELS / 4>([&](int i) {
        const uint32_t errors = distances<Npp8u>(words_a.at[i], words_b.at[i]);
        sum = dot<Npp8u>(errors, errors, sum);
      });
      totals.at[channel].join({sum});
    });
  });
  // The threads take the edges in reverse order, because the last ones have the fewest chunks.
  const unsigned after = head + chunks * PIXELS, in_head = div_ceil(head, GROUP);
  const unsigned groups = in_head + div_ceil(pair.width - after, GROUP);
  for_own_cells(groups, pair.height, threads - 1 - first, threads, [&](unsigned group, unsigned y) {
    const unsigned x = group < in_head ? group * GROUP : after + (group - in_head) * GROUP;
    const unsigned end = group < in_head ? head : pair.width;
    const auto of_a = reinterpret_cast<const Npp8u*>(start(a, x, y));
    const auto of_b = reinterpret_cast<const Npp8u*>(start(b, x, y));
    int errors[GROUP][CHANNELS];
    unrolled<GROUP>([&](unsigned pixel) {
      // Past the end of the edge this loads the last pixel again, which takes no branch.
      const unsigned at = min(pixel, end - 1 - x) * CHANNELS;
      unrolled<CHANNELS>(
          [&](int i) { errors[pixel][i] = __ldg(of_a + at + i) - __ldg(of_b + at + i); });
    });
    unrolled<CHANNELS>([&](int channel) {
      unsigned sum = 0;
      unrolled<GROUP>([&](unsigned pixel) {
        sum += errors[pixel][channel] * errors[pixel][channel] * (x + pixel < end);
      });
      totals.at[channel].join({sum});
    });
  });
  return totals;
}

DEVICE void write_score(const Batch& batch, unsigned index, unsigned channel, const Pair& pair,
                        double sum) {
  double score = Ends<double>::NOT_A_NUMBER;
  if (pair.is_valid) score = sum / (double(pair.width) * pair.height);
  if (batch.metric == Metric::Psnr) score = 10 * log10(255 * 255 / score);
  batch.scores[uint64_t(index) * batch.channels + channel] = score;
}

// One block merges the partial sums and writes the scores of all pairs. The fewer pairs there are,
// the more lanes work on each, but there is at least one for each channel.
template <int CHANNELS>
DEVICE void write_all_scores(const ErrorParams& params) {
  const Batch& batch = params.batch;
  unsigned lanes = WARP;
  while (lanes / 2 >= CHANNELS && lanes * batch.count > ERROR_THREADS) lanes /= 2;
  const unsigned channel = threadIdx.x % lanes;
  for (unsigned first = 0; first < batch.count; first += ERROR_THREADS / lanes) {
    const unsigned index = first + threadIdx.x / lanes;
    const Pair pair(batch, index);
    const Sums sums =
        total_of<CHANNELS>(pair.scratch, pair.is_valid ? blocks_of(pair, params) : 0, lanes);
    const double sum = channel == 0 ? sums.at[0] : channel == 1 ? sums.at[1] : sums.at[2];
    if (index < batch.count && channel < CHANNELS) write_score(batch, index, channel, pair, sum);
  }
}

template <int CHANNELS>
DEVICE void errors(const ErrorParams& params) {
  if (params.handover != Handover::FromScratch) {
    const unsigned index = pair_of_block();
    if (index >= params.batch.count) return;
    const Pair pair(params.batch, index);
    const unsigned blocks = pair.is_valid ? blocks_of(pair, params) : 0;
    const ErrorSum total = join_block<ERROR_THREADS>(
        blockIdx.x < blocks ? squared_errors<CHANNELS>(pair, blocks) : Array<ErrorSum, CHANNELS>{});
    const unsigned channel = threadIdx.x / WARP;
    if (threadIdx.x % WARP == 0 && channel < CHANNELS) {
      if (params.handover == Handover::Direct) {
        write_score(params.batch, index, channel, pair, total.value());
      } else if (blockIdx.x < blocks) {
        pair.scratch[blockIdx.x].at[channel] = total.value();
      }
    }
    if (params.handover != Handover::ToLastBlock) return;
    if (CHANNELS > 1) __syncthreads();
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
