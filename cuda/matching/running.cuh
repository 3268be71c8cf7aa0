// The sum and the sum of squares of each window in a tile, as running sums. They are integers, so
// what leaves a window can be subtracted exactly. Each warp takes a band of the tile's rows, and
// each lane two adjacent columns.
#pragma once

#include "matching/digits.cuh"
#include "scan.cuh"

// The sums are unsigned, since those of windows beyond the destination may wrap around.
template <class U>
struct alignas(2 * sizeof(U)) Moments {
  U values, squares;

  template <class T>
  static DEVICE Moments of(const Plane<T>& plane, Register<T> sample, bool counts = true) {
    const int value = counts ? plane.fixed(sample) : 0;
    return {U(value), U(int64_t(value) * value >> 8 * DROPPED_DIGITS<T>)};
  }

  DEVICE Moments operator+(Moments other) const {
    return {values + other.values, squares + other.squares};
  }
  DEVICE Moments operator-(Moments other) const {
    return {values - other.values, squares - other.squares};
  }

  DEVICE Moments<uint64_t> widened() const {
    using Signed = std::make_signed_t<U>;
    return {uint64_t(Signed(values)), uint64_t(Signed(squares))};
  }

  DEVICE Moments of_warp() const { return {sum_of_lanes(values), sum_of_lanes(squares)}; }
  DEVICE Moments up_to_lane() const { return {scan_warp(values), scan_warp(squares)}; }
};

using WideMoments = Moments<uint64_t>;

// Returns the sums of this thread's share of a rectangle at the plane's origin.
template <class T>
DEVICE WideMoments sum_share(const Plane<T>& plane, uint32_t columns, uint32_t rows) {
  WideMoments sum{};
  plane.each(columns, rows, [&](Register<T> sample, bool is_inside) {
    sum = sum + WideMoments::of(plane, sample, is_inside);
  });
  return sum;
}

// Turns the changes from each of the lane's two columns to the next into running sums along the
// row. They start at the warp's sum of `share`.
template <class M>
DEVICE void run_across(M (&sums)[2], M share) {
  const M even = sums[0], odd = sums[1];
  sums[1] = share.of_warp() + (even + odd).up_to_lane() - odd;
  sums[0] = sums[1] - even;
}

// What the warps exchange: their shares of the tile's first row of windows, and the changes from
// the top of their bands to the top of the next.
struct Bands {
  WideMoments shares[TENSOR_WARPS][2][WARP], changes[TENSOR_WARPS][2][WARP];
};

// The sums of one thread's windows.
template <class T>
struct RunningSums {
  // The plan keeps the change in a row of bytes within 32 bits.
  using Change = Moments<If<IS_BYTE<T>, uint32_t, uint64_t>>;

  // These are indexed at run time, so they wait in local memory and leave the registers free.
  WideMoments windows[BAND_ROWS][2];

  static DEVICE uint32_t left() { return threadIdx.x % WARP * 2; }
  static DEVICE uint32_t top() { return threadIdx.x / WARP * BAND_ROWS; }

  // Finds the warp's share of the tile's first row of windows.
  static DEVICE void share_first_row(const MatchParams& p, const Plane<T>& source,
                                     WideMoments (&sums)[2]) {
#pragma unroll 1
    for (uint32_t y = top(); y < p.pattern.height; y += TENSOR_SIDE) {
      unrolled<2>([&](int i) {
        const auto out = source.template column<BAND_ROWS>(left() + i, y);
        const auto in = source.template column<BAND_ROWS>(left() + i + p.columns, y);
        unrolled<BAND_ROWS>([&](uint32_t row) {
          const bool counts = row < p.pattern.height - y;
          sums[i] = sums[i] + WideMoments::of(source, in.samples[row], counts) -
                    WideMoments::of(source, out.samples[row], counts);
        });
      });
    }
    run_across(sums, sum_share(source, p.columns, p.pattern.height));
  }

  // Finds the change from each window to the one below it.
  static DEVICE void find_changes(const MatchParams& p, const Plane<T>& source,
                                  Change (&changes)[BAND_ROWS][2]) {
    // Calls use(row, change) with what enters column x of the windows, less what leaves it.
    const auto each_row = [&](uint32_t x, auto use) {
      const auto out = source.template column<BAND_ROWS>(x, top());
      const auto in = source.template column<BAND_ROWS>(x, top() + p.pattern.height);
      unrolled<BAND_ROWS>([&](int row) {
        use(row, Change::of(source, in.samples[row]) - Change::of(source, out.samples[row]));
      });
    };
    Change shares[BAND_ROWS] = {};
#pragma unroll 1
    for (uint32_t x = threadIdx.x % WARP; x < p.columns; x += WARP) {
      each_row(x, [&](int row, Change change) { shares[row] = shares[row] + change; });
    }
    unrolled<2>([&](int i) {
      each_row(left() + i + p.columns, [&](int row, Change change) { changes[row][i] = change; });
      each_row(left() + i,
               [&](int row, Change change) { changes[row][i] = changes[row][i] - change; });
    });
    unrolled<BAND_ROWS>([&](int row) { run_across(changes[row], shares[row]); });
  }

  // The whole block calls this. `bands` is in use until the next barrier.
  DEVICE void find(const MatchParams& p, Bands& bands, const Plane<T>& source) {
    const uint32_t lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    WideMoments shares[2] = {};
    share_first_row(p, source, shares);
    unrolled<2>([&](int i) { bands.shares[warp][i][lane] = shares[i]; });
    Change changes[BAND_ROWS][2];
    find_changes(p, source, changes);
    unrolled<2>([&](int i) {
      WideMoments change{};
      unrolled<BAND_ROWS>([&](int row) { change = change + changes[row][i].widened(); });
      bands.changes[warp][i][lane] = change;
    });
    __syncthreads();
    unrolled<2>([&](int i) {
      WideMoments window{};
#pragma unroll 4
      for (uint32_t other = 0; other < TENSOR_WARPS; ++other) {
        window = window + bands.shares[other][i][lane];
        if (other < warp) window = window + bands.changes[other][i][lane];
      }
      unrolled<BAND_ROWS>([&](int row) {
        windows[row][i] = window;
        window = window + changes[row][i].widened();
      });
    });
  }

  // Calls use(x, y, moments, is_inside) for each of this thread's windows, and says whether it lies
  // in a tile of `size` windows.
  template <int UNROLL, class Use>
  DEVICE void each(uint2 size, Use use) const {
#pragma unroll UNROLL
    for (uint32_t row = 0; row < BAND_ROWS; ++row) {
      const WideMoments pair[] = {windows[row][0], windows[row][1]};
      unrolled<2>([&](int i) {
        use(left() + i, top() + row, pair[i], left() + i < size.x && top() + row < size.y);
      });
    }
  }
};
