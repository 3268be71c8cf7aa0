// The elementwise kernel. Each thread applies an operator (see operator.cuh) to one pack (see
// pack.cuh), or to one "edge" element: an element of a row's alignment prologue or epilogue. Both
// cases use the same arithmetic.
#pragma once

#include <utility>

#include "map/operator.cuh"
#include "prefetch.cuh"

// A kernel for signals is compiled without the code that handles rows.
enum class Domain { Signal, Image };

// A thread's work item: a pack of N elements, or one edge element. D is the element type of the
// first destination ("target").
template <Domain WHERE, class D, int N>
struct Item {
  int row = 0;
  uint64_t x;
  bool exists;

  DEVICE Item() {}

  DEVICE Item(const MapParams& params, unsigned block, bool is_edge) {
    const MapCover& cover = params.cover;
    const Items& items = is_edge ? cover.edges : cover.packs;
    uint64_t column = uint64_t(block) * MAP_THREADS + threadIdx.x;
    unsigned head = cover.margin;
    exists = column < items.count;
    if constexpr (WHERE == Domain::Image) {
      row = __umul64hi(column + 1, items.reciprocal);
      column -= row * items.columns;
      const unsigned start = params.targets[0].origin + unsigned(row) * params.targets[0].step;
      head += (-start & cover.alignment_mask) / sizeof(D);
    }
    x = !is_edge ? head + column * N : column < head ? column : column + cover.packs.columns * N;
  }

  template <class T>
  DEVICE uintptr_t address(const Lines& lines) const {
    return lines.origin + int64_t(row) * lines.step + x * sizeof(T);
  }

  // Prefetches the pack that the same thread of a later block will load.
  template <class T>
  DEVICE void prefetch_ahead(const Lines& lines) const {
    if (lines.access == Access::Constant) return;
    prefetch(address<T>(lines) + uint64_t(BLOCKS_AHEAD) * MAP_THREADS * N * sizeof(T));
  }

  template <class T>
  DEVICE Pack<T, N> load_pack(const Lines& lines, const Settings& settings) const {
    if (lines.access == Access::Constant) return reinterpret<Pack<T, N>>(settings.constant);
    return Pack<T, N>::load(address<T>(lines), lines.access);
  }

  // The elements may be alternating real and imaginary parts, and a constant operand then
  // alternates too. The constant's pack starts with a real part.
  template <class T>
  DEVICE Pack<T, N> load_edge(const Lines& lines, const Settings& settings) const {
    if (lines.access != Access::Constant) return Pack<T, N>::of_one(*global<T>(address<T>(lines)));
    const auto pack = reinterpret<Pack<T, N>>(settings.constant);
    return Pack<T, N>::of_one(x % 2 == 0 ? pack[0] : pack[N > 1]);
  }

  DEVICE void store(const Lines& lines, const Pack<D, N>& pack, bool is_edge, Access access) const {
    if (is_edge) {
      *global<D>(address<D>(lines)) = pack[0];
    } else if (access == Access::Aligned) {
      pack.store(address<D>(lines));
    } else {
      unrolled<N>([&](int i) { global<D>(address<D>(lines))[i] = pack[i]; });
    }
  }
};

// `packs` arrive empty, and this function loads the operands into them.
template <Domain WHERE, class Op, class D, int N, class... T, size_t... I>
DEVICE void map_item(const MapParams& params, std::index_sequence<I...>, Pack<T, N>... packs) {
  const Settings& settings = params.settings;
  const bool is_edge = blockIdx.x < params.cover.edge_blocks;

  Item<WHERE, D, N> item;
  if (is_edge) {
    item = {params, blockIdx.x, true};
    if (!item.exists) return;
    ((packs = item.template load_edge<T>(params.operands[I], settings)), ...);
  } else {
    const unsigned block = blockIdx.x - params.cover.edge_blocks;
    item = {params, block, false};
    if (!item.exists) return;
    if (WHERE == Domain::Signal && block + BLOCKS_AHEAD < params.cover.full_blocks) {
      (item.template prefetch_ahead<T>(params.operands[I]), ...);
    }
    ((packs = item.template load_pack<T>(params.operands[I], settings)), ...);
  }

  item.store(params.targets[0], apply<Op, D>(settings, packs...), is_edge, Access::Aligned);
  if constexpr (!std::is_void_v<typename Op::Second>) {
    const Lines& second = params.targets[1];
    item.store(second, apply<typename Op::Second, D>(settings, packs...), is_edge, second.access);
  }
}

// The second argument is there only so that the operator's types can be deduced.
template <Domain WHERE, class Op, Takes TAKES, class D, class... T>
DEVICE void map(const MapParams& params, Maps<TAKES, D, T...>) {
  constexpr int N = VECTOR_BYTES / sizeof(std::aligned_union_t<1, D, T...>);
  map_item<WHERE, Op, D>(params, std::index_sequence_for<T...>(), Pack<T, N>()...);
}

// The last argument is the operator.
#define RNPP_MAP_KERNEL(name, domain, ...)                                                 \
  extern "C" __global__ void __launch_bounds__(MAP_THREADS) name(const MapParams params) { \
    map<domain, __VA_ARGS__>(params, __VA_ARGS__());                                       \
  }
