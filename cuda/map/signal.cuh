// The elementwise kernel for one row of elements: a signal, or an image without padding. A thread
// applies an operator (see operator.cuh) to packs (see pack.cuh), or to one "edge" element, which
// is one that lies outside the run of packs.
//
// A short call takes little longer than one thread does, so every instruction before the loads
// counts. The host works out all that it can.
#pragma once

#include "map/operator.cuh"
#include "prefetch.cuh"

// Operand number INDEX, which has elements of type T. Positions `x` count elements from the body.
// `traits` has the bits of `params.traits`.
template <class T, int INDEX>
struct Operand {
  const SignalParams& params;
  uint32_t traits;

  DEVICE bool is_constant() const { return traits >> (FIRST_CONSTANT_BIT + INDEX) & 1; }
  DEVICE uintptr_t address(int64_t x) const { return params.operands[INDEX] + x * sizeof(T); }

  template <int N>
  DEVICE Pack<T, N> pack(int64_t x) const {
    if (is_constant()) return reinterpret<Pack<T, N>>(params.settings.constant);
    return Pack<T, N>::load(address(x), (traits >> INDEX & 1) == 0);
  }

  // The elements may be alternating real and imaginary parts, and a constant then alternates too.
  // Real parts have even positions.
  DEVICE Pack<T, 1> edge(int64_t x) const {
    if (!is_constant()) return Pack<T, 1>::load(address(x));
    const auto parts = reinterpret<Array<T, 2>>(params.settings.constant);
    return Pack<T, 1>::of_one(IS_COMPLEX<T> || x % 2 == 0 ? parts.at[0] : parts.at[1]);
  }

  DEVICE void fetch(int64_t x) const {
    if (!is_constant()) prefetch(address(x));
  }
};

// Computes a pack, or with IS_EDGE one element. `packs` arrive empty, and this function loads the
// operands into them. The loads take fewer instructions if the job has the kernel's USUAL traits.
template <class Op, uint32_t USUAL, bool IS_EDGE, class D, int N, class... T, size_t... I>
DEVICE void map_item(const SignalParams& params, int64_t x, std::index_sequence<I...>,
                     Pack<T, N>... packs) {
  const auto load = [&](auto operand) {
    if constexpr (IS_EDGE) {
      return operand.edge(x);
    } else {
      return operand.template pack<N>(x);
    }
  };
  if (params.traits != USUAL) {
    ((packs = load(Operand<T, I>{params, params.traits})), ...);
  } else {
    ((packs = load(Operand<T, I>{params, USUAL})), ...);
  }
  apply<Op, D>(params.settings, packs...).store(params.target + x * sizeof(D));
  if constexpr (!std::is_void_v<typename Op::Second>) {
    const bool is_aligned = (params.traits >> (MOST_OPERANDS + 1) & 1) == 0;
    apply<typename Op::Second, D>(params.settings, packs...)
        .store(params.second_target + x * sizeof(D), is_aligned);
  }
}

// The second argument is there only so that the operator's types can be deduced.
template <class Op, uint32_t CONSTANTS, Takes TAKES, class D, class... T, size_t... I>
DEVICE void map_signal(const SignalParams& params, Maps<TAKES, D, T...>,
                       std::index_sequence<I...> indices) {
  constexpr int N = PACK_LENGTH<D, T...>;
  constexpr uint32_t UNUSED = (1 << MOST_OPERANDS) - (1 << sizeof...(T));
  constexpr uint32_t USUAL = (CONSTANTS | UNUSED) << FIRST_CONSTANT_BIT;
  // The loop below could do this as well, but setting it up takes 0.06 microseconds on an H100.
  if (const unsigned item = blockIdx.x * blockDim.x + threadIdx.x; item < params.resident_packs) {
    return map_item<Op, USUAL, false, D>(params, int64_t(item) * N, indices, Pack<T, N>()...);
  }
  uint64_t item = uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (; item < params.packs; item += uint64_t(gridDim.x) * MAP_THREADS) {
    if (blockIdx.x < params.prefetching_blocks) {
      (Operand<T, I>{params, params.traits}.fetch((item + BLOCKS_AHEAD * MAP_THREADS) * N), ...);
    }
    map_item<Op, USUAL, false, D>(params, item * N, indices, Pack<T, N>()...);
  }
  if (item - params.packs < params.edges) {
    const unsigned edge = item - params.packs;
    const int64_t x = int(edge - params.head) + (edge < params.head ? 0 : params.packs * N);
    map_item<Op, USUAL, true, D>(params, x, indices, Pack<T, 1>()...);
  }
}

// `constants` has a bit for each operand that is a constant in the jobs that the kernel is fastest
// for. It also serves any other job. The last argument is the operator.
#define RNPP_MAP_SIGNAL(name, constants, ...)                                                 \
  extern "C" __global__ void __launch_bounds__(MAP_THREADS) name(const SignalParams params) { \
    map_signal<__VA_ARGS__, constants>(params, __VA_ARGS__(), __VA_ARGS__::Indices());        \
  }
