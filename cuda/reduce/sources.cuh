// Reads a call's sources and mask together, and passes each channel to an operator.
//
// A "chunk" is the smallest run of pixels that fills whole 16-byte vectors of the first source. The
// "body" of a row is its aligned middle part, which is read in chunks with vectorised loads. Its
// "edges" are the alignment prologue and epilogue, which are read one pixel at a time. The host
// computes this split and its assignment to blocks, and passes them as the `Cover`.
#pragma once

#include "reduce/loads.cuh"
#include "reduce/walk.cuh"

template <int STORED_CHANNELS, bool ONE_CHANNEL = false, bool HAS_MASK = false>
struct Layout {
  static constexpr int STORED = STORED_CHANNELS;
  // The number of channels that are reduced: all of them, or only the channel of interest.
  static constexpr int CHANNELS = ONE_CHANNEL ? 1 : STORED;
  static constexpr bool MASKED = HAS_MASK;
};

using C1 = Layout<1>;
using C3 = Layout<3>;
using C4 = Layout<4>;
using C1M = Layout<1, false, true>;
using C3C = Layout<3, true>;
using C3CM = Layout<3, true, true>;

template <class Op, class L>
class Sources {
  using A = typename Op::A;
  using B = typename Op::B;
  static constexpr bool TWO = Op::TWO;
  using First = Pixels<A, L::STORED>;
  using Second = Pixels<B, L::STORED>;
  using Mask = Pixels<uint8_t, 1>;

  // The number of pixels in a chunk.
  static constexpr int N = VECTOR_BYTES / First::UNIT;
  static constexpr int CHUNK_BYTES = N * (First::BYTES + TWO * Second::BYTES + L::MASKED);
  static constexpr int CHUNKS_IN_FLIGHT = (BYTES_IN_FLIGHT + CHUNK_BYTES - 1) / CHUNK_BYTES;
  // If one pixel fills a whole vector, every pixel is aligned and rows have no edges.
  static constexpr bool HAS_EDGES = N > 1;
  static constexpr bool IS_LIGHT = !TWO && !L::MASKED && L::STORED != 3;
  static constexpr int PIXELS_IN_FLIGHT = IS_LIGHT ? LIGHT_PIXELS_IN_FLIGHT : EDGE_PIXELS_IN_FLIGHT;

  // A pixel's address in each image, and its index in row-major order.
  struct Place {
    uintptr_t first, second, mask;
    uint64_t position;
  };

  struct Chunks {
    typename First::template Chunk<N> first;
    typename Second::template Chunk<TWO ? N : 16> second;
    typename Mask::template Chunk<L::MASKED ? N : 4> mask;
    typename First::template Pixel<1> next;
    uint64_t position;
  };

  struct Pixel {
    typename First::template Pixel<L::CHANNELS> first;
    typename Second::template Pixel<L::CHANNELS> second;
    typename Mask::template Pixel<1> mask;
    uint64_t position;
  };

  const Reading& reading;
  const Cover& cover;

  DEVICE unsigned head(unsigned row) const {
    return First::head(First::address(cover.first, row, 0)) + (TWO || L::MASKED ? cover.margin : 0);
  }
  DEVICE int first_channel() const { return L::CHANNELS < L::STORED ? reading.channel : 0; }

  DEVICE Place locate(unsigned row, uint64_t x) const {
    return {First::address(cover.first, row, x), Second::address(cover.second, row, x),
            Mask::address(cover.mask, row, x), uint64_t(row) * cover.row_pixels + x};
  }

  // Loads the chunks that are `distance` chunks after `start`.
  DEVICE Chunks load_chunks(const Place& start, uint64_t distance) const {
    const uint64_t x = distance * N;
    Chunks chunks;
    chunks.first.load(start.first + x * First::BYTES, true);
    if (TWO) chunks.second.load(start.second + x * Second::BYTES, cover.second.aligned);
    if (L::MASKED) chunks.mask.load(start.mask + x, cover.mask.aligned);
    if (Op::ADJACENT) chunks.next.load(start.first + x * First::BYTES + VECTOR_BYTES);
    chunks.position = start.position + x;
    return chunks;
  }

  DEVICE Pixel load_pixel(const Place& at) const {
    Pixel pixel;
    pixel.first.load(at.first + first_channel() * sizeof(A));
    if (TWO) pixel.second.load(at.second + first_channel() * sizeof(B));
    if (Op::ADJACENT) pixel.second.load(at.first + First::BYTES);
    if (L::MASKED) pixel.mask.load(at.mask);
    pixel.position = at.position;
    return pixel;
  }

  template <class Use>
  DEVICE void use_pixel(const Pixel& pixel, Use use) const {
    if (L::MASKED && pixel.mask.channel(0) == 0) return;
    unrolled<L::CHANNELS>([&](int channel) {
      Sample<A, B> sample{
          pixel.first.channel(channel), {}, pixel.position, reading.scalars[channel]};
      if constexpr (TWO || Op::ADJACENT) sample.b = pixel.second.channel(channel);
      use(channel, sample);
    });
  }

 public:
  DEVICE explicit Sources(const Reading& reading) : reading(reading), cover(reading.cover) {}

  // Calls use(channel, lanes) for this thread's share of the rows' bodies, in row-major order.
  template <class Use>
  DEVICE void visit_bodies(Use use) const {
    const auto separate = [&](Chunks& chunks) {
      Lanes<A, B, N, L::MASKED> lanes{};
      lanes.position = chunks.position;
      if (TWO) chunks.second.settle(cover.second.aligned);
      if constexpr (L::MASKED) {
        chunks.mask.settle(cover.mask.aligned);
        lanes.keep = spread_mask<A>(chunks.mask.channel(0));
      }
      unrolled<L::CHANNELS>([&](int channel) {
        lanes.a = chunks.first.channel(first_channel() + channel);
        if constexpr (TWO) {
          lanes.b = chunks.second.channel(first_channel() + channel);
        } else if constexpr (Op::ADJACENT) {
          lanes.b = lanes.a.moved_on(chunks.next.channel(0));
        }
        lanes.scalars = reading.scalars[channel];
        use(channel, lanes);
      });
    };
    visit<CHUNKS_IN_FLIGHT>(
        cover.body,
        [&](unsigned row, unsigned column) { return locate(row, head(row) + column * N); },
        [&](const Place& start, unsigned distance) { return load_chunks(start, distance); },
        separate);
  }

  // Calls use(channel, sample) for each pixel in this thread's share of the rows' edges that the
  // mask selects.
  template <class Use>
  DEVICE void visit_edges(Use use) const {
    const auto locate_edge = [&](unsigned row, unsigned column) {
      return locate(row, column < head(row) ? column : column + cover.body_pixels);
    };
    const auto load_below = [&](const Place& start, int64_t rows) {
      return load_pixel(
          {start.first + rows * cover.first.step, start.second + rows * cover.second.step,
           start.mask + rows * cover.mask.step, start.position + rows * cover.row_pixels});
    };
    if constexpr (HAS_EDGES) {
      visit<PIXELS_IN_FLIGHT>(cover.edges, locate_edge, load_below,
                              [&](const Pixel& pixel) { use_pixel(pixel, use); });
    }
  }

  // The same for all pixels of the sources, which this block reads by itself. It is slow for more
  // than a pixel a thread, but short.
  template <class Use>
  DEVICE void visit_all(Use use) const {
#pragma unroll 1
    for (unsigned row = 0; row < cover.edges.rows; ++row) {
#pragma unroll 1
      for (uint64_t x = threadIdx.x; x < cover.body_pixels + cover.edges.columns; x += blockDim.x) {
        use_pixel(load_pixel(locate(row, x)), use);
      }
    }
  }
};
