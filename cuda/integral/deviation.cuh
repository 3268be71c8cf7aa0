// The standard deviation in a rectangle at each pixel, from two integral images.
#pragma once

#include "integral/tables.cuh"

// The integral's values at a rectangle's corners: `a` and `b` at the top, `c` and `d` at the
// bottom.
template <class T>
struct Corners {
  T a, b, c, d;

  DEVICE void load(const Image& image, const DeviationParams& params, unsigned y, unsigned x) {
    const T *upper = element<T>(image, y, x), *lower = element<T>(image, y + params.down, x);
    a = upper[0], b = upper[params.across], c = lower[0], d = lower[params.across];
  }

  // Returns the rectangle's sum. Unsigned arithmetic makes it correct even if an integer integral
  // has wrapped around, as long as the sum itself fits.
  DEVICE double enclosed() const {
    using Number = If<IS_FLOAT<T>, double, unsigned>;
    return If<IS_FLOAT<T>, double, int>((Number(d) - Number(c)) - (Number(b) - Number(a)));
  }
};

template <class Sum, class Square, class Out>
DEVICE void deviations(const DeviationParams& params) {
  const unsigned x = blockIdx.x % params.blocks_in_row * DEVIATION_COLUMNS + threadIdx.x;
  const unsigned top = blockIdx.x / params.blocks_in_row * DEVIATION_ROWS;
  if (x >= params.output.width) return;
  Corners<Sum> sums[DEVIATION_ROWS];
  Corners<Square> squares[DEVIATION_ROWS];
  unrolled<DEVIATION_ROWS>([&](int row) {
    const unsigned y = min(top + row, params.output.height - 1);
    sums[row].load(params.sums, params, y, x);
    squares[row].load(params.squares, params, y, x);
  });
  unrolled<DEVIATION_ROWS>([&](int row) {
    const double sum = sums[row].enclosed();
    const double spread = squares[row].enclosed() * params.count - sum * sum;
    // sqrt(0) takes a slow path, so this avoids it.
    const double root = sqrt(spread > 0 ? spread : 1) * (spread > 0), near = root * params.share;
    Out deviation;
    if constexpr (IS_FLOAT<Out>) {
      deviation = near;
    } else {
      // One refinement step gives the correctly rounded quotient. NPP truncates that before it
      // scales it down.
      const double exact = fma(fma(-near, params.count, root), params.share, near);
      deviation = __double2int_rn((params.scale > 1 ? exact : floor(exact)) * params.scale);
    }
    if (top + row < params.output.height) *element<Out>(params.output, top + row, x) = deviation;
  });
}

// The arguments after the name are the template arguments of `deviations`.
#define RNPP_DEVIATION_KERNEL(name, ...)                          \
  extern "C" __global__ void __launch_bounds__(DEVIATION_COLUMNS) \
      name(const DeviationParams params) {                        \
    deviations<__VA_ARGS__>(params);                              \
  }
