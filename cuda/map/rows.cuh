// The elementwise kernel for images with padding between their rows. Each thread applies an
// operator (see operator.cuh) to one pack (see pack.cuh), or to one "edge" element, which is one
// that lies outside its row's run of packs. In a narrow image, a thread takes a "stack" instead:
// the same element of a few consecutive rows.
//
// No image function has a scalar argument, so the operators get empty settings.
#pragma once

#include "map/operator.cuh"

// A thread's place among `items`.
struct Item {
  unsigned row, column;
  bool exists;

  DEVICE Item(const Items& items, unsigned block) {
    const uint64_t index = uint64_t(block) * blockDim.x + threadIdx.x;
    exists = index < items.count;
    row = __umul64hi(index + 1, items.reciprocal);
    column = unsigned(index) - row * items.columns;
  }
};

// Returns the number of elements before the first pack of a row.
template <class D>
DEVICE unsigned head(const RowsParams& params, unsigned row) {
  const unsigned start = params.target.origin + row * params.target.step;
  return params.margin + (-start & params.alignment_mask) / sizeof(D);
}

template <class T>
DEVICE uintptr_t address(const Lines& lines, int row, unsigned x) {
  return lines.origin + int64_t(row) * lines.step + uint64_t(x) * sizeof(T);
}

template <class T, int N>
DEVICE Pack<T, N> load(const Lines& lines, int row, unsigned x) {
  return Pack<T, N>::load(address<T>(lines, row, x), lines.skew == 0);
}

// Loads one element from each of STACKED_ROWS rows. The last row stands in for those past it.
template <class T>
DEVICE auto load_stack(const Lines& lines, unsigned top, unsigned last, unsigned x) {
  Array<Pack<T, 1>, STACKED_ROWS> stack;
  unrolled<STACKED_ROWS>([&](int i) { stack.at[i] = load<T, 1>(lines, min(top + i, last), x); });
  return stack;
}

template <class Op, class D, class... Stacks>
DEVICE void store_stack(const RowsParams& params, unsigned top, unsigned x, Stacks... stacks) {
  unrolled<STACKED_ROWS>([&](int i) {
    const auto result = apply<Op, D>(Settings(), stacks.at[i]...);
    if (top + i <= params.last_row) result.store(address<D>(params.target, top + i, x));
  });
}

// The second argument is there only so that the operator's types can be deduced.
template <class Op, Takes TAKES, class D, class... T, size_t... I>
DEVICE void map_rows(const RowsParams& params, Maps<TAKES, D, T...>, std::index_sequence<I...>) {
  constexpr int N = PACK_LENGTH<D, T...>;
  if (blockIdx.x >= params.edge_blocks) {
    const Item item(params.packs, blockIdx.x - params.edge_blocks);
    if (!item.exists) return;
    const unsigned x = head<D>(params, item.row) + item.column * N;
    apply<Op, D>(Settings(), load<T, N>(params.operands[I], item.row, x)...)
        .store(address<D>(params.target, item.row, x));
    return;
  }
  const Item item(params.edges, blockIdx.x);
  if (!item.exists) return;
  if (params.is_stacked) {
    const unsigned top = item.row * STACKED_ROWS, x = item.column;
    store_stack<Op, D>(params, top, x,
                       load_stack<T>(params.operands[I], top, params.last_row, x)...);
  } else {
    const unsigned x =
        item.column + (item.column < head<D>(params, item.row) ? 0 : params.packs.columns * N);
    apply<Op, D>(Settings(), load<T, 1>(params.operands[I], item.row, x)...)
        .store(address<D>(params.target, item.row, x));
  }
}

// The last argument is the operator.
#define RNPP_MAP_ROWS(name, ...)                                                            \
  extern "C" __global__ void __launch_bounds__(MAP_THREADS) name(const RowsParams params) { \
    map_rows<__VA_ARGS__>(params, __VA_ARGS__(), __VA_ARGS__::Indices());                   \
  }
