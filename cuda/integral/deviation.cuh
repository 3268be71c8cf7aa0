// The standard deviation in a rectangle at each pixel, from two integral images.
//
// In a large image a thread computes a *chain* of results in one column. They are a rectangle's
// height apart, so the bottom edge of one rectangle is the top edge of the next, which nearly
// halves the loads. Below the last whole chains, and in a small image, each thread computes one
// result.
#pragma once

#include "doubles.cuh"
#include "integral/spread.cuh"
#include "integral/tables.cuh"

// The integral's values at both ends of a rectangle's top or bottom edge.
template <class T>
struct Edge {
  T left, right;

  DEVICE void load(const Image& image, const DeviationParams& params, unsigned y, unsigned x) {
    // An integral's step is positive, which shortens the address arithmetic.
    const auto first = reinterpret_cast<const T*>((image.origin + x * sizeof(T)) +
                                                  uint64_t(y) * unsigned(image.step));
    left = __ldg(first), right = __ldg(first + params.across);
  }
};

// Returns the sum in the rectangle between two edges. As in NPP, each step rounds to a float.
DEVICE float enclosed(const Edge<float>& top, const Edge<float>& bottom) {
  return bottom.right - bottom.left - top.right + top.left;
}

// Unsigned arithmetic makes the sum correct even if the integral has wrapped around, as long as the
// sum itself fits.
DEVICE int enclosed(const Edge<int>& top, const Edge<int>& bottom) {
  return (unsigned(bottom.right) - bottom.left) - (unsigned(top.right) - top.left);
}

DEVICE double enclosed(const Edge<double>& top, const Edge<double>& bottom) {
  return (bottom.right - bottom.left) - (top.right - top.left);
}

// The edges of ROWS chained rectangles in both integrals.
template <class Sum, class Square, int ROWS>
struct Chain {
  Edge<Sum> sums[ROWS + 1];
  Edge<Square> squares[ROWS + 1];

  DEVICE Chain(const DeviationParams& params, unsigned top, unsigned x) {
    unrolled<ROWS + 1>([&](int i) {
      sums[i].load(params.sums, params, top + i * params.down, x);
      squares[i].load(params.squares, params, top + i * params.down, x);
    });
  }
};

template <class Sum, class Square, class Out, int ROWS>
DEVICE void write_in_doubles(const DeviationParams& params, unsigned top, unsigned x) {
  const Chain<Sum, Square, ROWS> chain(params, top, x);
  unrolled<ROWS>([&](int i) {
    *element<Out>(params.output, top + i * params.down, x) =
        deviation_in_doubles<Out>(enclosed(chain.sums[i], chain.sums[i + 1]),
                                  enclosed(chain.squares[i], chain.squares[i + 1]), params);
  });
}

// Writes a thread's results from exact spreads, and returns whether they are all right. Returning
// before the writes would let the compiler delay some of the loads until after that test.
template <class Sum, class Square, class Out, int ROWS>
DEVICE bool write_exactly(const DeviationParams& params, unsigned top, unsigned x) {
  constexpr int EDGES = ROWS + 1;
  const Chain<Sum, Square, ROWS> chain(params, top, x);
  bool is_exact = params.count != 0;
  If<IS_FLOAT<Square>, uint64_t, unsigned> squares[EDGES];
  unrolled<EDGES>([&](int i) {
    squares[i] = difference(chain.squares[i].left, chain.squares[i].right, params, is_exact);
  });
  const auto write = [&](auto result_of) {
    unrolled<ROWS>([&](int i) {
      const int sum = as_integer(enclosed(chain.sums[i], chain.sums[i + 1]), is_exact);
      const If<IS_FLOAT<Square>, int64_t, int> square = squares[i + 1] - squares[i];
      const int64_t spread = int64_t(square) * params.count - int64_t(sum) * sum;
      *element<Out>(params.output, top + i * params.down, x) = result_of(max(spread, int64_t(0)));
    });
  };
  if constexpr (IS_FLOAT<Out>) {
    write([&](uint64_t spread) {
      const FloatPair deviation = precise_deviation(spread, params);
      return deviation.high + deviation.low;
    });
  } else if (params.scale > 1) {
    write([&](uint64_t spread) { return scaled_up(spread, params, is_exact); });
  } else {
    write([&](uint64_t spread) { return scaled_down(spread, params); });
  }
  return is_exact;
}

template <class Sum, class Square, class Out, int ROWS>
DEVICE void write_chain(const DeviationParams& params, unsigned top, unsigned x) {
  // Where doubles are fast, they beat taking an integral of doubles apart. The 32f form at
  // 1920x1080 takes 17.1 microseconds in integers on an H100.
  if constexpr (HAS_FAST_DOUBLES && IS_FLOAT<Square>) {
    write_in_doubles<Sum, Square, Out, ROWS>(params, top, x);
  } else if (!write_exactly<Sum, Square, Out, ROWS>(params, top, x)) {
#pragma unroll 1
    for (int i = 0; i < ROWS; ++i)
      write_in_doubles<Sum, Square, Out, 1>(params, top + i * params.down, x);
  }
}

template <class Sum, class Square, class Out>
DEVICE void deviations(const DeviationParams& params) {
  const unsigned bits = params.column_bits;
  const unsigned x = (blockIdx.x << bits) + (threadIdx.x & ((1 << bits) - 1));
  const unsigned index =
      (blockIdx.z * gridDim.y + blockIdx.y) * (DEVIATION_THREADS >> bits) + (threadIdx.x >> bits);
  const unsigned single = index + params.chains * (CHAIN_LENGTH - 1);
  if (x >= params.output.width || single >= params.output.height) return;
  if (index >= params.chains) return write_chain<Sum, Square, Out, 1>(params, single, x);
  // A group of `down` interleaved chains covers CHAIN_LENGTH times as many adjacent rows.
  const unsigned top = index * CHAIN_LENGTH - index % params.down * (CHAIN_LENGTH - 1);
  write_chain<Sum, Square, Out, CHAIN_LENGTH>(params, top, x);
}

// The arguments after the name are the template arguments of `deviations`.
#define RNPP_DEVIATION_KERNEL(name, ...)                             \
  extern "C" __global__ void __launch_bounds__(DEVIATION_THREADS, 8) \
      name(const DeviationParams params) {                           \
    deviations<__VA_ARGS__>(params);                                 \
  }
