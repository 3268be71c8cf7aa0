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
  DEVICE unsigned chunk_x(const Cursor& at) const { return head(at.row) + at.column * N; }
  DEVICE uint64_t edge_x(const Cursor& at) const {
    return at.column < head(at.row) ? at.column : at.column + cover.body_pixels;
  }
  DEVICE uint64_t position(unsigned row, uint64_t x) const {
    return uint64_t(row) * cover.row_pixels + x;
  }
  DEVICE int first_channel() const { return L::CHANNELS < L::STORED ? reading.channel : 0; }

  DEVICE Chunks load_chunks(const Cursor& at) const {
    const unsigned x = chunk_x(at);
    Chunks chunks;
    chunks.first.load(First::address(cover.first, at.row, x), true);
    if (TWO) chunks.second.load(Second::address(cover.second, at.row, x), cover.second.aligned);
    if (L::MASKED) chunks.mask.load(Mask::address(cover.mask, at.row, x), cover.mask.aligned);
    if (Op::ADJACENT) chunks.next.load(First::address(cover.first, at.row, x) + VECTOR_BYTES);
    chunks.position = position(at.row, x);
    return chunks;
  }

  DEVICE Pixel load_pixel(const Cursor& at) const {
    const uint64_t x = edge_x(at);
    Pixel pixel;
    pixel.first.load(First::address(cover.first, at.row, x) + first_channel() * sizeof(A));
    if (TWO)
      pixel.second.load(Second::address(cover.second, at.row, x) + first_channel() * sizeof(B));
    if (Op::ADJACENT) pixel.second.load(First::address(cover.first, at.row, x + 1));
    if (L::MASKED) pixel.mask.load(Mask::address(cover.mask, at.row, x));
    pixel.position = position(at.row, x);
    return pixel;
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
        cover.body, [&](const Cursor& at) { return load_chunks(at); }, separate);
  }

  // Calls use(channel, sample) for each pixel in this thread's share of the rows' edges that the
  // mask selects.
  template <class Use>
  DEVICE void visit_edges(Use use) const {
    const auto separate = [&](const Pixel& pixel) {
      if (L::MASKED && pixel.mask.channel(0) == 0) return;
      unrolled<L::CHANNELS>([&](int channel) {
        const auto a = pixel.first.channel(channel);
        Sample<A, B> sample{a, {}, pixel.position, reading.scalars[channel]};
        if constexpr (TWO || Op::ADJACENT) sample.b = pixel.second.channel(channel);
        use(channel, sample);
      });
    };
    if constexpr (HAS_EDGES) {
      visit<PIXELS_IN_FLIGHT>(
          cover.edges, [&](const Cursor& at) { return load_pixel(at); }, separate);
    }
  }
};
