// Two implementations of MS-SSIM*'s 9x9 low-pass filter, evaluated at every second pixel of every
// second row.
//
// A lane moves down LANE_PIXELS columns, two rows at a time, and gets the columns on each side from
// its neighbouring lanes by shuffles. Given input rows 2y and 2y + 1, a filter's `take` returns the
// lane's results for output row y - 2.
#pragma once

#include "quality/params.h"
#include "quality/products.cuh"
#include "types.cuh"

constexpr int LANE_RESULTS = 4, LANE_PIXELS = 2 * LANE_RESULTS;

// The filter's radius.
constexpr int REACH = 4;

using LanePixels = Array<float, LANE_PIXELS>;
using LaneResults = Array<float, LANE_RESULTS>;

// The weights are symmetric. Reading equal weights from the same entry lets the compiler share
// equal products.
DEVICE float weight_at(const LowPass& filter, int across, int down) {
  return filter.weights[REACH - min(across, down)][REACH - max(across, down)];
}

// This filter computes what NPP's does: each product is rounded to a float, and the products' sum
// is rounded only once. Each product is computed once, by the lane that holds its pixel.
class ExactFilter {
  using Totals = Array<ProductSum, LANE_RESULTS>;
  const LowPass& filter;
  // The partial sums of the output rows that are in progress, oldest first.
  Totals open[REACH] = {};

  // Returns what a row of pixels adds to this lane's results whose centres are `down` rows away.
  DEVICE Totals along_row(const LanePixels& pixels, int down) const {
    // The lane's pixels also contribute to two results on each side of its own.
    ProductSum sums[LANE_RESULTS + 4];
    unrolled<LANE_RESULTS + 4>([&](int result) {
      unrolled<LANE_PIXELS>([&](int x) {
        const int across = abs(x - 2 * (result - 2));
        if (across <= REACH)
          sums[result] =
              sums[result] + ProductSum::of(pixels.at[x] * weight_at(filter, across, down));
      });
    });
    Totals own;
    unrolled<2>([&](int i) {
      own.at[i] = sums[2 + i] + sums[6 + i].of_lane(-1);
      own.at[2 + i] = sums[4 + i] + sums[i].of_lane(1);
    });
    return own;
  }

 public:
  DEVICE explicit ExactFilter(const LowPass& filter) : filter(filter) {}

  DEVICE LaneResults take(const LanePixels& even, const LanePixels& odd) {
    Totals away[REACH + 1];
    unrolled<REACH + 1>([&](int down) { away[down] = along_row(down % 2 ? odd : even, down); });
    LaneResults done;
    unrolled<LANE_RESULTS>([&](int i) {
      done.at[i] = (open[0].at[i] + away[4].at[i]).rounded((2 * REACH + 1) * (2 * REACH + 1));
      open[0].at[i] = open[1].at[i] + away[2].at[i] + away[3].at[i];
      open[1].at[i] = open[2].at[i] + away[0].at[i] + away[1].at[i];
      open[2].at[i] = open[3].at[i] + away[2].at[i] + away[1].at[i];
      open[3].at[i] = away[4].at[i] + away[3].at[i];
    });
    return done;
  }
};

// This faster filter is bit-identical to NPP's where all pixels under it are equal, which is where
// the same rounding error would repeat and so bias the score. A result is NPP's result for a
// constant image at the centre pixel's level, plus a separable single-precision filter of the
// differences between neighbouring pixels.
template <class T>
class QuickFilter {
  // A row's pixels at the results' centres, and what the horizontal filter adds to each of them.
  struct Row {
    LaneResults centres, changes;
  };

  const LowPass& filter;
  const float* excess_of_byte;
  // The accumulated changes of the output rows that are in progress, oldest first.
  LaneResults open[REACH] = {};
  // The centre pixels of input rows 2y - 4, 2y - 2 and 2y - 1.
  LaneResults centres[3] = {};

  // The weight of the difference between the pixels at offsets `to - 1` and `to` from the centre.
  DEVICE float slope(int to) const { return to > 0 ? filter.tails[to - 1] : -filter.tails[-to]; }

  // Returns what ExactFilter adds to a constant image of this level: the effect of the weights
  // summing to more than 1, plus the rounding error of each product.
  DEVICE float excess(float level) const {
    float sum = level * filter.surplus;
    unrolled<(REACH + 1) * (REACH + 1)>([&](int index) {
      const int across = index % (REACH + 1), down = index / (REACH + 1);
      if (across > down) return;
      const float weight = weight_at(filter, across, down);
      const int copies = (across ? 2 : 1) * (down ? 2 : 1) * (across < down ? 2 : 1);
      sum = fmaf(-copies, fmaf(level, weight, -(level * weight)), sum);
    });
    return sum;
  }

  DEVICE Row along_row(const LanePixels& own) const {
    float pixels[LANE_PIXELS + 2 * REACH - 1];
    unrolled<LANE_PIXELS>([&](int x) {
      pixels[REACH + x] = own.at[x];
      if (x >= REACH) pixels[x - REACH] = __shfl_up_sync(WHOLE_WARP, own.at[x], 1);
      if (x < REACH - 1)
        pixels[REACH + LANE_PIXELS + x] = __shfl_down_sync(WHOLE_WARP, own.at[x], 1);
    });
    Row row{};
    unrolled<LANE_RESULTS>([&](int i) {
      const float* centre = pixels + REACH + 2 * i;
      row.centres.at[i] = *centre;
      unrolled<2 * REACH>([&](int step) {
        const int to = step + 1 - REACH;
        row.changes.at[i] = fmaf(slope(to), centre[to] - centre[to - 1], row.changes.at[i]);
      });
    });
    return row;
  }

 public:
  // Every thread of the block must construct the filter, because this contains a barrier.
  DEVICE explicit QuickFilter(const LowPass& filter) : filter(filter) {
    if constexpr (!IS_FLOAT<T>) {
      __shared__ float table[256];
      for (unsigned byte = threadIdx.x; byte < 256; byte += LOW_PASS_THREADS)
        table[byte] = excess(byte);
      __syncthreads();
      excess_of_byte = table;
    }
  }

  DEVICE LaneResults take(const LanePixels& even_pixels, const LanePixels& odd_pixels) {
    const Row even = along_row(even_pixels), odd = along_row(odd_pixels);
    LaneResults done;
    unrolled<LANE_RESULTS>([&](int i) {
      // Adds the row at vertical offset `down` from a result's centre. `above` holds the centre
      // pixels of the row before it.
      const auto with = [&](float sum, const Row& row, const LaneResults& above, int down) {
        if (down > REACH) return sum;
        if (down > -REACH) sum = fmaf(slope(down), row.centres.at[i] - above.at[i], sum);
        return fmaf(filter.shares[abs(down)], row.changes.at[i], sum);
      };
      const auto with_both = [&](float sum, int down) {
        return with(with(sum, even, centres[2], down), odd, even.centres, down + 1);
      };
      const float centre = centres[0].at[i], change = with_both(open[0].at[i], REACH);
      const float of_centre = IS_FLOAT<T> ? excess(centre) : excess_of_byte[int(centre)];
      done.at[i] = centre + (fmaf(change, filter.surplus, of_centre) + change);
      unrolled<REACH>([&](int row) {
        open[row].at[i] = with_both(row + 1 < REACH ? open[row + 1].at[i] : 0, REACH - 2 - 2 * row);
      });
    });
    centres[0] = centres[1], centres[1] = even.centres, centres[2] = odd.centres;
    return done;
  }
};
