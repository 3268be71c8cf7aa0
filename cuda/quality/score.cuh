// Sums the terms of a similarity metric over the windows of one or more scales.
//
// The Gaussian window is separable. A block moves down a strip of one channel, STEP_ROWS rows per
// step. In the vertical pass, each thread sums the moments down its own column, whose pixels stay
// in its registers between steps. In the horizontal pass, each thread takes a run of adjacent
// windows in one row, and sums their columns from shared memory.
#pragma once

#include "quality/scales.cuh"
#include "quality/windows.cuh"

using TermSums = Array<TermSum, 3>;

// The number of windows in a thread's run.
constexpr int RUN = 8;
static_assert(RUN == STEP_ROWS && RUN % 4 == 0 && STRIP_COLUMNS + TAPS - 1 == SCORE_THREADS);

// Eight lanes each read a vector from one of the eight rows. The padding of the pitch avoids bank
// conflicts between them.
using ColumnSums = float[MOMENTS][STEP_ROWS][SCORE_THREADS + 12];

// A thread's column of one image: the rows under this step's windows, and the loads of the new rows
// for the next step.
template <class T>
class Column {
  static constexpr int KEPT = TAPS - 1;
  // Points at the pixel of row `y`, clamped to the first and the last row.
  const T* next;
  int64_t step;
  unsigned y, last_row;
  Loaded<T> ahead[STEP_ROWS];

  DEVICE void load_next(Loaded<T>& pixel) {
    pixel.load(next);
    if (y++ < last_row) next += step;
  }

 public:
  float rows[KEPT + STEP_ROWS];

  DEVICE Column(Plane<T> plane, int top, unsigned height)
      : next(plane.row(max(top, 0))), step(plane.step), y(top), last_row(height - 1) {
    Loaded<T> kept[KEPT];
    unrolled<KEPT>([&](int i) { load_next(kept[i]); });
    load_ahead();
    unrolled<KEPT>([&](int i) { rows[STEP_ROWS + i] = kept[i].value(); });
  }

  DEVICE void load_ahead() {
    if (y + STEP_ROWS <= last_row) {
      unrolled<STEP_ROWS>([&](int i) { ahead[i].load(next), next += step; });
      y += STEP_ROWS;
    } else {
      unrolled<STEP_ROWS>([&](int i) { load_next(ahead[i]); });
    }
  }

  DEVICE void advance() {
    unrolled<KEPT>([&](int i) { rows[i] = rows[STEP_ROWS + i]; });
    unrolled<STEP_ROWS>([&](int i) { rows[KEPT + i] = ahead[i].value(); });
  }
};

// Writes WMSSSIM's next scale, whose pixel i is the mean of pixels 2i - 1 and 2i in each direction.
// Two adjacent lanes hold those two columns. The even lane writes the first image, and the odd lane
// the second.
class Halver {
  Plane<float> column;
  int rows_left;

 public:
  DEVICE Halver(const Scale& next, unsigned channel, unsigned left, unsigned top) {
    const unsigned pair = threadIdx.x / 2 - TAPS / 4, x = left / 2 + pair;
    column = next.stored(threadIdx.x % 2, channel).from_column(x);
    column.origin = column.row(top / 2);
    rows_left = pair < STRIP_COLUMNS / 2 && x < next.width ? next.height - top / 2 : 0;
  }

  // `a` and `b` start TAPS / 2 rows above the first row of the step.
  DEVICE void write(const float* a, const float* b) {
    const bool is_odd = threadIdx.x % 2;
    float sums[STEP_ROWS / 2];
    unrolled<STEP_ROWS / 2>([&](int i) {
      const int row = TAPS / 2 + 2 * i;
      const float of_a = a[row - 1] + a[row], of_b = b[row - 1] + b[row];
      sums[i] = (is_odd ? of_b : of_a) + __shfl_xor_sync(WHOLE_WARP, is_odd ? of_a : of_b, 1);
    });
    unrolled<STEP_ROWS / 2>([&](int i) {
      if (i < rows_left) __stwb(column.row(i), sums[i] / 4);
    });
    column.origin = column.row(STEP_ROWS / 2), rows_left -= STEP_ROWS / 2;
  }
};

DEVICE void sum_run(Moments (&run)[RUN], const ColumnSums& columns, const Window& window) {
  constexpr int VECTORS = (RUN + TAPS - 1 + 3) / 4;
  unrolled<MOMENTS>([&](int moment) {
    const float* first = &columns[moment][threadIdx.x % STEP_ROWS][threadIdx.x / STEP_ROWS * RUN];
    float sums[4 * VECTORS];
    unrolled<VECTORS>([&](int i) {
      const float4 four = reinterpret_cast<const float4*>(first)[i];
      memcpy(sums + 4 * i, &four, sizeof four);
    });
    unrolled<RUN>([&](int i) { run[i].at[moment] = along_row(window, sums + i); });
  });
}

template <Metric METRIC, bool IS_LAST, class T>
DEVICE void add_terms(TermSums& sums, const Moments (&run)[RUN], int count, float exponent) {
  Terms terms;
  unrolled<RUN>(
      [&](int i) { add_window<METRIC, IS_LAST, IS_FLOAT<T>>(terms, run[i], i < count, exponent); });
  const auto add = [&](int term, float value) { sums.at[term].join({value}); };
  if constexpr (METRIC == Metric::MsSsim) {
    add(0, fmaf(2, terms.at[0], terms.alike)), add(1, terms.at[1] + terms.alike);
    if (IS_LAST) add(2, terms.at[2]);
  } else {
    add(0, terms.at[0]);
  }
}

// Adds the terms of the run's first `count` windows.
template <class T>
DEVICE void add_run(TermSums& sums, const Moments (&run)[RUN], int count, const ScoreParams& params,
                    unsigned scale) {
  // The last of several scales is always a float plane, never the source bytes.
  const bool is_last = IS_FLOAT<T> && scale == MOST_SCALES - 1;
  const float exponent = params.exponents[scale];
  if (params.batch.metric == Metric::Ssim) {
    add_terms<Metric::Ssim, true, T>(sums, run, count, exponent);
  } else if (params.batch.metric == Metric::MsSsim) {
    is_last ? add_terms<Metric::MsSsim, true, T>(sums, run, count, exponent)
            : add_terms<Metric::MsSsim, false, T>(sums, run, count, exponent);
  } else {
    is_last ? add_terms<Metric::WmsSsim, true, T>(sums, run, count, exponent)
            : add_terms<Metric::WmsSsim, false, T>(sums, run, count, exponent);
  }
}

template <class T>
DEVICE void score_tile(const ScoreParams& params, unsigned index, unsigned block,
                       ColumnSums& columns) {
  const Batch& batch = params.batch;
  const Pair pair(batch, pair_of_block());
  if (!pair.is_valid) return;
  const Scale scale(batch, pair, index);

  // These coordinates count windows. The first window starts `overhang` pixels outside the image.
  const unsigned width = scale.width - 2 * margin(batch), height = scale.height - 2 * margin(batch);
  const unsigned channel = block % batch.channels, tile = block / batch.channels;
  const unsigned strips = params.strips[index], strip = tile % strips, band = tile / strips;
  const unsigned left = strip * STRIP_COLUMNS, top = band * params.rows;
  if (left >= width || top >= height) return;
  const unsigned across = min(width - left, STRIP_COLUMNS), overhang = TAPS / 2 - margin(batch);
  const unsigned bottom = min(top + params.rows, height);

  const unsigned x = min(max(left + threadIdx.x, overhang) - overhang, scale.width - 1);
  Column<T> a(scale.plane<T>(pair, 0, channel).from_column(x), top - overhang, scale.height);
  Column<T> b(scale.plane<T>(pair, 1, channel).from_column(x), top - overhang, scale.height);
  Halver halver(scale.next(), channel, left, top);
  const bool warp_has_columns = __any_sync(WHOLE_WARP, threadIdx.x < across + TAPS - 1);
  const int run_length = across - threadIdx.x / STEP_ROWS * RUN;

  TermSums sums;
#pragma unroll 1
  for (unsigned y = top; y < bottom; y += STEP_ROWS) {
    a.advance(), b.advance();
    if (warp_has_columns) {
      unrolled<STEP_ROWS>([&](int row) {
        const Moments moments = down_column(params.window, a.rows + row, b.rows + row);
        unrolled<MOMENTS>([&](int i) { columns[i][row][threadIdx.x] = moments.at[i]; });
      });
      if (params.halves) halver.write(a.rows, b.rows);
    }
    a.load_ahead(), b.load_ahead();
    __syncthreads();
    if (run_length > 0 && y + threadIdx.x % STEP_ROWS < bottom) {
      Moments run[RUN];
      sum_run(run, columns, params.window);
      add_run<T>(sums, run, run_length, params, index);
    }
    __syncthreads();
  }

  const TermSum total = join_block<SCORE_THREADS>(sums);
  if (const unsigned term = threadIdx.x / WARP; threadIdx.x % WARP == 0 && term < 3) {
    scale.sums(channel)[band * div_ceil(width, STRIP_COLUMNS) + strip].at[term] = total.value();
  }
}

DEVICE void score(const ScoreParams& params) {
  __shared__ __align__(VECTOR_BYTES) ColumnSums columns;
  unsigned index = 0, block = blockIdx.x;
  unrolled<MOST_SCALES - 1>([&](int i) {
    if (blockIdx.x >= params.ends[i]) index = i + 1, block = blockIdx.x - params.ends[i];
  });
  if (index == 0 && params.batch.first_factor == 1) {
    score_tile<Npp8u>(params, index, block, columns);
  } else {
    score_tile<Npp32f>(params, index, block, columns);
  }
}
