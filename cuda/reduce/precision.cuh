// Chooses between an operator's arithmetic in doubles and its form in floats.
//
// On a GPU whose doubles are slow, a block first reduces its share in pairs of floats
// (operators/floats/), and converts only its result. If that result shows an overflow, an
// underflow, an infinity or a NaN, the block reads its share again, in doubles.
#pragma once

#include "block.cuh"
#include "doubles.cuh"
#include "reduce/operator.cuh"

// Each addition to a pair may lose 2^-51 of the sum, always in the same direction if the data is
// constant. So a thread that has more elements than this for a channel works in doubles.
constexpr uint64_t MOST_ELEMENTS_IN_FLOATS = 2048;

// One of Both's operators may have no need of doubles, and so be its own form in floats.
template <class Partial>
DEVICE bool is_trusted(const Partial&) {
  return true;
}

template <class Partial>
DEVICE Partial in_doubles(const Partial& partial) {
  return partial;
}

template <class A, class B>
DEVICE bool is_trusted(const Pair<A, B>& pair) {
  return is_trusted(pair.first) && is_trusted(pair.second);
}

template <class A, class B>
DEVICE auto in_doubles(const Pair<A, B>& pair) {
  return Pair<decltype(in_doubles(pair.first)), decltype(in_doubles(pair.second))>{
      in_doubles(pair.first), in_doubles(pair.second)};
}

// Returns the merged partial result of this block's threads for channel c in lane 0 of warp c.
// read(op) returns a thread's partial results for the operator of op's type.
template <class Op, int CHANNELS, bool WRITES_FLOATS, class Read>
DEVICE typename Op::Partial reduce_block(const Results& results, Read read) {
  if constexpr (!HAS_FAST_DOUBLES && HAS_FLOAT_FORM<Op> && (WRITES_FLOATS || !Op::OWES_DOUBLES)) {
    if (results.count <= MOST_ELEMENTS_IN_FLOATS * blockDim.x * gridDim.x &&
        (!Op::OWES_DOUBLES || results.parts[0] == Type::F32)) {
      const auto partial = join_block<THREADS>(read(typename Op::InFloats{}));
      const bool holds_total = threadIdx.x % WARP == 0 && threadIdx.x / WARP < CHANNELS;
      if (!__syncthreads_or(holds_total && !is_trusted(partial))) {
        typename Op::Partial converted;
        if (holds_total) converted = in_doubles(partial);
        return converted;
      }
    }
  }
  return join_block<THREADS>(read(Op{}));
}
