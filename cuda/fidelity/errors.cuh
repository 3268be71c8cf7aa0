// Sums the squared errors for PSNR. A row's body is read in vectors, and its edges pixel by pixel.
#pragma once

#include "block.cuh"
#include "fidelity/pair.cuh"
#include "reduce/loads.cuh"

template <class T>
DEVICE float squared_error(Register<T> a, Register<T> b, float gain) {
  const float error = IS_FLOAT<T> ? a * gain - b * gain : float(a - b);
  return error * error;
}

// The squared errors of one channel of a chunk.
template <class T, int N>
DEVICE float squared_errors(const Words<T, N>& a, const Words<T, N>& b, float gain) {
  If<sizeof(T) == 1, unsigned, float> sum = 0;
  if constexpr (sizeof(T) == 1) {
    unrolled<N / 4>([&](int i) {
      const uint32_t errors = distances<T>(a.at[i], b.at[i]);
      sum = dot<T>(errors, errors, sum);
    });
  } else {
    unrolled<N>([&](int i) { sum += squared_error<T>(a.element(i), b.element(i), gain); });
  }
  return sum;
}

// The errors of floats are multiplied by the gain. Those of integers need none.
template <class T, int CHANNELS>
DEVICE void errors(const Params& params, const Pair& pair) {
  using Source = Pixels<T, CHANNELS>;
  constexpr unsigned PIXELS = VECTOR_BYTES / sizeof(T);
  if (!pair.is_valid()) return;
  const Image a = pair.image(0), b = pair.image(1);
  const unsigned width = params.scales[0].width, height = params.scales[0].height;
  const auto start = [&](const Image& image, unsigned x, unsigned y) {
    return image.origin + int64_t(y) * image.step + x * Source::BYTES;
  };

  // If all rows of both images are aligned alike, the body starts at the first aligned pixel. Other
  // chunks are loaded as the aligned words that contain them, so they stay a word from the edges.
  const bool aligned = ((a.origin ^ b.origin) | a.step | b.step) % VECTOR_BYTES == 0;
  const unsigned margin = aligned || !IS_PACKED<T> ? 0 : 4 / sizeof(T);
  const unsigned head = min(aligned ? Source::head(a.origin) : margin, width);
  const unsigned chunks = (max(width - head, margin) - margin) / PIXELS, body = chunks * PIXELS;
  const unsigned first = blockIdx.x * ERROR_THREADS + threadIdx.x;
  const unsigned threads = gridDim.x * ERROR_THREADS;

  Array<TermSum, CHANNELS> totals;
  for_own_cells(chunks, height, first, threads, [&](unsigned chunk, unsigned y) {
    const unsigned x = head + chunk * PIXELS;
    typename Source::template Chunk<PIXELS> of_a, of_b;
    of_a.load(start(a, x, y), aligned), of_b.load(start(b, x, y), aligned);
    of_a.settle(aligned), of_b.settle(aligned);
    unrolled<CHANNELS>([&](int i) {
      totals.at[i].join({squared_errors<T, PIXELS>(of_a.channel(i), of_b.channel(i), params.gain)});
    });
  });
  // The threads take the edges in reverse order, because the last ones have the fewest chunks.
  for_own_cells(width - body, height, threads - 1 - first, threads, [&](unsigned edge, unsigned y) {
    const unsigned x = edge < head ? edge : edge + body;
    const auto of_a = reinterpret_cast<const T*>(start(a, x, y));
    const auto of_b = reinterpret_cast<const T*>(start(b, x, y));
    unrolled<CHANNELS>([&](int i) {
      totals.at[i].join({squared_error<T>(__ldg(of_a + i), __ldg(of_b + i), params.gain)});
    });
  });

  const TermSum total = join_block<ERROR_THREADS>(totals);
  if (const unsigned channel = threadIdx.x / WARP; threadIdx.x % WARP == 0 && channel < CHANNELS) {
    pair.sums(0, channel)[blockIdx.x] = total.value();
  }
}
