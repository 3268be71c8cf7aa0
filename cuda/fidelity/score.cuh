// Sums the similarities of the windows at every scale, and writes SSIM's map.
//
// A block moves down a strip of one channel, STEP_ROWS rows per step. In the vertical pass, each
// thread filters its own column, whose samples stay in its registers between steps. In the
// horizontal pass, each thread filters a run of adjacent windows in one row, from shared memory.
#pragma once

#include "block.cuh"
#include "fidelity/pair.cuh"
#include "fidelity/windows.cuh"

static_assert(RUN == STEP_ROWS && RUN % 4 == 0 && STRIP_COLUMNS + TAPS - 1 == SCORE_THREADS);

// A value for each column in each row of a step. Eight lanes each access a vector in one of the
// eight rows, and the padding avoids bank conflicts between them.
using StepRows = float[STEP_ROWS][SCORE_THREADS + 12];

// The two signals that are filtered.
enum { SUM, DIFFERENCE, SIGNALS };

// A thread's column of both images.
class Columns {
  static constexpr int KEPT = TAPS - 1;
  Plane planes[2];
  unsigned element_bytes, next_row, last_row;
  float gain;
  // The bits of the rows that have been loaded. They are converted only when they are needed, so
  // that the loads overlap the horizontal pass.
  uint32_t ahead[2][KEPT];

 public:
  // The samples under the windows of this step.
  float samples[SIGNALS][SPAN];

  DEVICE Columns(const Pair& pair, unsigned scale, unsigned channel, unsigned x, unsigned top)
      : element_bytes(scale == 0 ? pair.params.element_bytes : sizeof(float)),
        next_row(top),
        last_row(pair.params.scales[scale].height - 1),
        gain(pair.params.gain) {
    unrolled<2>([&](int which) {
      planes[which] = pair.plane(scale, which, channel);
      planes[which].origin += x * planes[which].pixel_bytes;
    });
    load<KEPT>();
    convert<KEPT>();
    load<STEP_ROWS>();
  }

  // Starts to load the next rows. Past the last row, it loads that one again.
  template <int COUNT>
  DEVICE void load() {
    with_type(element_bytes, [&](auto zero) {
      using Bits = If<IS_FLOAT<decltype(zero)>, uint32_t, decltype(zero)>;
      unrolled<COUNT>([&](int i) {
        const unsigned y = min(next_row + i, last_row);
        unrolled<2>([&](int which) { ahead[which][i] = __ldg(planes[which].at<Bits>(0, y)); });
      });
    });
    next_row += COUNT;
  }

  // Moves down by a step, to the rows that have been loaded.
  DEVICE void advance() {
    unrolled<SIGNALS>([&](int signal) {
      unrolled<KEPT>([&](int i) { samples[signal][i] = samples[signal][STEP_ROWS + i]; });
    });
    convert<STEP_ROWS>();
  }

 private:
  // Makes the loaded rows the last samples.
  template <int COUNT>
  DEVICE void convert() {
    const auto value = [&](uint32_t bits) {
      return element_bytes == sizeof(float) ? __uint_as_float(bits) : float(bits);
    };
    unrolled<COUNT>([&](int i) {
      const float a = value(ahead[0][i]) * gain, b = value(ahead[1][i]) * gain;
      samples[SUM][SPAN - COUNT + i] = a + b, samples[DIFFERENCE][SPAN - COUNT + i] = a - b;
    });
  }
};

// The columns under the run that starts at `first`, and two more that complete the last vector.
DEVICE Array<float, SPAN + 2> load_span(const float* first) {
  Array<float, SPAN + 2> span;
  unrolled<(SPAN + 2) / 4>([&](int i) {
    const float4 four = reinterpret_cast<const float4*>(first)[i];
    memcpy(span.at + 4 * i, &four, sizeof four);
  });
  return span;
}

DEVICE void score(const Params& params, const Pair& pair) {
  __shared__ __align__(VECTOR_BYTES) StepRows means[SIGNALS], variances[SIGNALS], terms;
  if (!pair.is_valid()) return;
  unsigned index = 0;
  while (index + 1 < params.scale_count && blockIdx.x >= params.scales[index + 1].first_block) {
    ++index;
  }
  const Scale& scale = params.scales[index];
  const bool has_luminance = index + 1 == params.scale_count;

  // These coordinates count windows, each of which is at its top left pixel.
  const unsigned block = blockIdx.x - scale.first_block;
  const unsigned channel = block % params.channels, tile = block / params.channels;
  const unsigned left = tile % scale.strips * STRIP_COLUMNS;
  const unsigned top = tile / scale.strips * params.band_rows;
  const unsigned across = min(scale.width - (TAPS - 1) - left, STRIP_COLUMNS);
  const unsigned bottom = min(top + params.band_rows, scale.height - (TAPS - 1));
  const unsigned run_row = threadIdx.x % STEP_ROWS, run_start = threadIdx.x / STEP_ROWS * RUN;

  Columns columns(pair, index, channel, min(left + threadIdx.x, scale.width - 1), top);
  const Plane map{params.map.origin + channel * sizeof(float), params.map.step,
                  params.channels * unsigned(sizeof(float))};
  TermSum total;
#pragma unroll 1
  for (unsigned y = top; y < bottom; y += STEP_ROWS) {
    columns.advance();
    unrolled<SIGNALS>([&](int signal) {
      const auto down = filter(params.window, columns.samples[signal], nullptr);
      unrolled<STEP_ROWS>([&](int row) {
        means[signal][row][threadIdx.x] = down.at[row].mean;
        variances[signal][row][threadIdx.x] = down.at[row].variance;
      });
    });
    columns.load<STEP_ROWS>();
    __syncthreads();

    // A run that ends past the strip reads some of the padding, but only for the windows out there.
    if (run_start < across && y + run_row < bottom) {
      Array<Spread, RUN> along[SIGNALS];
      unrolled<SIGNALS>([&](int signal) {
        along[signal] = filter(params.window, load_span(&means[signal][run_row][run_start]).at,
                               load_span(&variances[signal][run_row][run_start]).at);
      });
      float own[RUN], sum = 0;
      unrolled<RUN>([&](int i) {
        own[i] = similarity(params, along[SUM].at[i], along[DIFFERENCE].at[i], has_luminance);
        if (run_start + i < across) sum += own[i];
      });
      total.join({sum});
      if (params.map.origin) {
        const auto vectors = reinterpret_cast<float4*>(&terms[run_row][run_start]);
        unrolled<RUN / 4>([&](int i) {
          vectors[i] = {own[4 * i], own[4 * i + 1], own[4 * i + 2], own[4 * i + 3]};
        });
      }
    }
    __syncthreads();

    // The map goes through shared memory, so that a warp writes adjacent pixels.
    if (params.map.origin && threadIdx.x < across) {
      unrolled<STEP_ROWS>([&](int row) {
        if (y + row < bottom) *map.at<float>(left + threadIdx.x, y + row) = terms[row][threadIdx.x];
      });
    }
  }

  total = join_block<SCORE_THREADS>(Array<TermSum, 1>{total});
  if (threadIdx.x == 0) pair.sums(index, channel)[tile] = total.value();
}
