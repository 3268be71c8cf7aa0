// Visits every pixel of an image once, as src/gpu/plan.rs shared them out.
#pragma once

#include "launch.cuh"
#include "params.h"
#include "reduce/pixels.cuh"

// A thread's place in a walk.
struct Cursor {
  const Walk& walk;
  unsigned row = INT32_MAX, column = 0;

  DEVICE explicit Cursor(const Walk& walk) : walk(walk) {
    const unsigned block = blockIdx.x - walk.first_block;
    if (block >= walk.blocks) return;
    const unsigned thread = block * THREADS + threadIdx.x;
    const unsigned item = thread / WARP * walk.warp_spacing + thread % WARP;
    row = item / walk.columns, column = item % walk.columns;
  }

  DEVICE bool inside() const {
    return (uint64_t(row) << 32 | column) < (uint64_t(walk.end.row) << 32 | walk.end.column);
  }

  DEVICE void advance(bool ends_round) {
    const Place by = ends_round ? walk.between_rounds : walk.within_round;
    row += by.row, column += by.column;
    if (column >= walk.columns) column -= walk.columns, ++row;
  }
};

// Calls use(load(cursor)) for each of this thread's items, in row-major order. IN_FLIGHT loads
// start before the first is used.
template <int IN_FLIGHT, class Load, class Use>
DEVICE void visit(const Walk& walk, Load load, Use use) {
#pragma unroll 1
  for (Cursor cursor(walk); cursor.inside();) {
    decltype(load(cursor)) items[IN_FLIGHT];
    bool inside[IN_FLIGHT];
    unrolled<IN_FLIGHT>([&](int i) {
      inside[i] = cursor.inside();
      if (inside[i]) items[i] = load(cursor);
      cursor.advance(i == IN_FLIGHT - 1);
    });
    unrolled<IN_FLIGHT>([&](int i) {
      if (inside[i]) use(items[i]);
    });
  }
}

DEVICE uintptr_t row_start(const Cover& cover, unsigned row) {
  return cover.origin + int64_t(int(row)) * cover.step;
}

template <class P>
DEVICE uintptr_t chunk_address(const Cover& cover, const Cursor& at) {
  const uintptr_t start = row_start(cover, at.row);
  return start + P::head(start) * P::BYTES + uint64_t(at.column) * sizeof(typename P::Chunk);
}

template <class P>
constexpr int CHUNKS_IN_FLIGHT = (VECTORS_IN_FLIGHT + P::CHUNK_VECTORS - 1) / P::CHUNK_VECTORS;

// Prefetches the chunks that this thread will load first.
template <class P>
DEVICE void prefetch_bodies(const Cover& cover) {
  Cursor cursor(cover.body);
  unrolled<CHUNKS_IN_FLIGHT<P>>([&](int) {
    if (cursor.inside()) prefetch(chunk_address<P>(cover, cursor));
    cursor.advance(false);
  });
}

// Calls use(chunk) for this thread's share of the rows' bodies.
template <class P, class Use>
DEVICE void visit_bodies(const Cover& cover, Use use) {
  const auto load = [&](const Cursor& at) { return P::load_chunk(chunk_address<P>(cover, at)); };
  visit<CHUNKS_IN_FLIGHT<P>>(cover.body, load, use);
}

// Calls use(pixel) for this thread's share of the pixels before and after the bodies.
template <class P, class Use>
DEVICE void visit_edges(const Cover& cover, Use use) {
  // Pixels of a whole vector are all in bodies.
  if constexpr (P::PER_CHUNK > 1) {
    const auto load = [&](const Cursor& at) {
      const uintptr_t start = row_start(cover, at.row);
      const uint64_t x = at.column < P::head(start) ? at.column : at.column + cover.body_pixels;
      return P::load_pixel(start + x * P::BYTES);
    };
    visit<EDGE_PIXELS_IN_FLIGHT>(cover.edges, load, use);
  }
}
