// Reduces a share of a region with one of the reductions' operators (reduce/operator.cuh).
#pragma once

#include "reduce/precision.cuh"
#include "reduce/walk.cuh"
#include "regions/schedule.cuh"

// Calls use(load(row, column)) for this thread's items from `first` up to `end`, in row-major
// order. A row has `columns` items. Each is loaded IN_FLIGHT items before it is used, into the
// registers of the item that has just been used, so the loads overlap the arithmetic.
//
// An item's type must have initialisers. Registers that are left unset would stay reserved through
// all of the kernel's other loops.
template <int IN_FLIGHT, class Load, class Use>
DEVICE void walk(const Share& share, uint64_t first, uint64_t end, unsigned columns, Load load,
                 Use use) {
  first += share.thread();
  if (first >= end) return;
  const unsigned count = ((end - 1 - first) >> (__ffs(share.threads()) - 1)) + 1;
  unsigned row = first / columns, column = unsigned(first) - row * columns;
  const Spot step = divide(share.threads(), columns);
  decltype(load(row, column)) items[IN_FLIGHT];
#pragma unroll 1
  for (unsigned next = 0; next < count + IN_FLIGHT; next += IN_FLIGHT) {
    unrolled<IN_FLIGHT>([&](int i) {
      // In the first round, this wraps around.
      if (next + i - IN_FLIGHT < count) use(items[i]);
      if (next + i < count) items[i] = load(row, column);
      row += step.row, column += step.column;
      if (column >= columns) column -= columns, ++row;
    });
  }
}

// Loads the mask of a chunk. Unless it is aligned it is read in bytes, since the words around it
// could lie outside the region.
template <int N>
DEVICE Words<uint8_t, N> load_mask(uintptr_t address) {
  Words<uint8_t, N> mask{};
  if (address % N == 0) {
    load_words<N>(mask.at, address);
  } else {
    const uint8_t* const bytes = reinterpret_cast<const uint8_t*>(address);
    unrolled<N>([&](int i) { mask.at[i / 4] |= uint32_t(bytes[i]) << i % 4 * 8; });
  }
  return mask;
}

template <bool MASKED, class T, int CHANNELS, class Accumulator>
DEVICE void add_chunks(const Items<T, CHANNELS>& items, const Share& share,
                       Accumulator (&accumulators)[CHANNELS]) {
  constexpr int N = Items<T, CHANNELS>::CHUNK_PIXELS, BYTES = CHANNELS * VECTOR_BYTES;
  constexpr int LEAST = IS_FLOAT<T> ? FLOAT_BYTES_IN_FLIGHT : INTEGER_BYTES_IN_FLIGHT;
  constexpr int IN_FLIGHT = (LEAST / (1 + MASKED) + BYTES - 1) / BYTES;
  struct Chunk {
    typename Pixels<T, CHANNELS>::template Chunk<N> pixels{};
    Words<uint8_t, N> mask{};
    uint64_t position = 0;
  };
  const auto load = [&](unsigned y, unsigned nth) {
    const unsigned x = items.chunk_column(y, nth);
    Chunk chunk;
    chunk.pixels.load(items.pixel_address(y, x), true);
    if (MASKED) chunk.mask = load_mask<N>(items.mask_address(y, x));
    chunk.position = items.position(y, x);
    return chunk;
  };
  const auto use = [&](const Chunk& chunk) {
    Lanes<T, T, N, MASKED> lanes{};
    lanes.position = chunk.position;
    if (MASKED) lanes.keep = spread_mask<T>(chunk.mask);
    unrolled<CHANNELS>([&](int channel) {
      lanes.a = chunk.pixels.channel(channel);
      for (uint32_t& word : lanes.a.at) word ^= items.bias;
      accumulators[channel].add(lanes);
    });
  };
  walk<IN_FLIGHT>(share, share.first, min(share.end, items.chunks()), items.row_chunks, load, use);
}

template <class Op, class T, int CHANNELS>
DEVICE void add_edges(const Items<T, CHANNELS>& items, const Share& share,
                      Array<typename Op::Partial, CHANNELS>& partials) {
  // A row of floats has few edge pixels, and the code for each is long.
  constexpr int IN_FLIGHT = IS_FLOAT<T> ? 1 : (EDGE_PIXELS_IN_FLIGHT + CHANNELS - 1) / CHANNELS;
  struct Pixel {
    typename Pixels<T, CHANNELS>::template Pixel<CHANNELS> channels{};
    unsigned mask = 0;
    uint64_t position = 0;
  };
  const auto load = [&](unsigned y, unsigned nth) {
    const unsigned x = items.edge_column(y, nth);
    Pixel pixel;
    pixel.channels.load(items.pixel_address(y, x));
    pixel.mask = items.mask_at(y, x);
    pixel.position = items.position(y, x);
    return pixel;
  };
  const auto use = [&](const Pixel& pixel) {
    if (pixel.mask == 0) return;
    unrolled<CHANNELS>([&](int i) {
      const auto element = items.biased(pixel.channels.channel(i));
      partials.at[i].join(Op::lift(Sample<T>{element, {}, pixel.position, {}}));
    });
  };
  const uint64_t chunks = items.chunks(), end = max(min(share.end, items.count()), chunks);
  walk<IN_FLIGHT>(share, max(share.first, chunks) - chunks, end - chunks, items.row_edges, load,
                  use);
}

// Returns this thread's partial result for each channel.
template <class Op, class T, int CHANNELS>
DEVICE auto reduce_thread(const Items<T, CHANNELS>& items, const Share& share) {
  AccumulatorOf<Op> accumulators[CHANNELS];
  if (items.mask != 0) {
    add_chunks<true>(items, share, accumulators);
  } else {
    add_chunks<false>(items, share, accumulators);
  }
  Array<typename Op::Partial, CHANNELS> partials;
  unrolled<CHANNELS>([&](int i) { partials.at[i] = accumulators[i].total(); });
  add_edges<Op>(items, share, partials);
  return partials;
}

// Merges the partial results of a warp's lanes, each part in its quickest way.
template <class Partial>
DEVICE void join_parts(Partial& partial) {
  if constexpr (Partial::IS_QUICK) {
    partial.join_warp();
  } else {
    join_lanes<1, WARP>(partial);
  }
}

template <class A, class B>
DEVICE void join_parts(Pair<A, B>& pair) {
  join_parts(pair.first), join_parts(pair.second);
}

// Calls keep(channel, total) in every lane with the warp's total. Where doubles are slow, the warp
// first tries pairs of floats, as a block does in reduce/precision.cuh.
template <class Op, class T, int CHANNELS, class Keep>
DEVICE void reduce_warp(const Items<T, CHANNELS>& items, const Share& share, Keep keep) {
  if constexpr (!HAS_FAST_DOUBLES && HAS_FLOAT_FORM<Op>) {
    const uint64_t most_elements = (share.end - share.first) * items.CHUNK_PIXELS;
    if (most_elements <= MOST_ELEMENTS_IN_FLOATS * share.threads()) {
      auto partials = reduce_thread<typename Op::InFloats>(items, share);
      bool are_trusted = true;
      unrolled<CHANNELS>([&](int i) {
        join_parts(partials.at[i]);
        are_trusted &= is_trusted(partials.at[i]);
      });
      if (__all_sync(WHOLE_WARP, are_trusted)) {
        return unrolled<CHANNELS>([&](int i) { keep(i, in_doubles(partials.at[i])); });
      }
    }
  }
  const auto partials = reduce_thread<Op>(items, share);
  unrolled<CHANNELS>([&](int i) {
    // One block may read a whole region of any size, so only a thread's sums are sure to be narrow.
    auto total = widen(partials.at[i]);
    join_parts(total), keep(i, total);
  });
}
