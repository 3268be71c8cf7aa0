// Visits every pixel of an image once, as src/gpu/plan.rs shared them out.
#pragma once

#include "params.h"
#include "reduce/pixels.cuh"

// Calls use(load(row, column)) for each of this thread's items, in row-major order. IN_FLIGHT
// loads start before the first is used.
template <int IN_FLIGHT, class Load, class Use>
DEVICE void visit(const Walk& walk, Load load, Use use) {
  const unsigned block = blockIdx.x - walk.first_block;
  if (block >= walk.blocks) return;
  const unsigned thread = block * REDUCE_THREADS + threadIdx.x;
  unsigned row = thread / walk.columns, column = thread % walk.columns;
  const unsigned rows = walk.rows + (column < walk.longer_columns);
#pragma unroll 1
  while (row < rows) {
    decltype(load(row, column)) items[IN_FLIGHT];
    bool inside[IN_FLIGHT];
    unrolled<IN_FLIGHT>([&](int i) {
      inside[i] = row < rows;
      if (inside[i]) items[i] = load(row, column);
      row += walk.row_advance;
      column += walk.column_advance;
      if (column >= walk.columns) column -= walk.columns, ++row;
    });
    unrolled<IN_FLIGHT>([&](int i) {
      if (inside[i]) use(items[i]);
    });
  }
}

DEVICE uintptr_t row_start(const Cover& cover, unsigned row) {
  return cover.origin + int64_t(int(row)) * cover.step;
}

// Calls use(chunk) for this thread's share of the rows' bodies.
template <class P, class Use>
DEVICE void visit_bodies(const Cover& cover, Use use) {
  const auto load = [&](unsigned row, unsigned column) {
    const uintptr_t start = row_start(cover, row);
    const uintptr_t body = start + P::head(start) * P::BYTES;
    return P::load_chunk(body + uint64_t(column) * sizeof(typename P::Chunk));
  };
  visit<(VECTORS_IN_FLIGHT + P::CHUNK_VECTORS - 1) / P::CHUNK_VECTORS>(cover.body, load, use);
}

// Calls use(pixel) for this thread's share of the pixels before and after the bodies.
template <class P, class Use>
DEVICE void visit_edges(const Cover& cover, Use use) {
  // Pixels of a whole vector are all in bodies.
  if constexpr (P::PER_CHUNK > 1) {
    const auto load = [&](unsigned row, unsigned column) {
      const uintptr_t start = row_start(cover, row);
      const uint64_t x = column < P::head(start) ? column : column + cover.body_pixels;
      return P::load_pixel(start + x * P::BYTES);
    };
    visit<EDGE_PIXELS_IN_FLIGHT>(cover.edges, load, use);
  }
}
