// A pair's images at each scale, and their layout in scratch. The Rust code that answers the size
// queries computes the same layout, and the two must agree.
#pragma once

#include "quality/pairs.cuh"

// A view of one channel of an image, which may start at any column.
template <class T>
struct Plane {
  T* origin;
  // The distances, in elements, to the next row and to the next pixel.
  int step, stride;

  DEVICE T* row(int y) const { return origin + int64_t(y) * step; }
  DEVICE Plane from_column(unsigned x) const { return {origin + x * stride, step, stride}; }
};

// A pixel whose load may still be in flight. A byte is converted to a float only where it is used,
// so that no earlier instruction waits for the load.
template <class T>
class Loaded {
  uint32_t bits;

 public:
  DEVICE void load(const T* pixel) {
    if constexpr (IS_FLOAT<T>) {
      asm volatile("ld.global.u32 %0, [%1];" : "=r"(bits) : "l"(pixel));
    } else {
      asm volatile("ld.global.u8 %0, [%1];" : "=r"(bits) : "l"(pixel));
    }
  }

  // Loads four floats from a 16-byte aligned address.
  static DEVICE void load_vector(Loaded* four, const T* pixels) {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(four[0].bits), "=r"(four[1].bits), "=r"(four[2].bits), "=r"(four[3].bits)
                 : "l"(pixels));
  }

  // Loads eight bytes from an 8-byte aligned address, as two words.
  static DEVICE void load_words(Loaded* two, const T* pixels) {
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];"
                 : "=r"(two[0].bits), "=r"(two[1].bits)
                 : "l"(pixels));
  }

  DEVICE float byte(int index) const { return uint8_t(bits >> 8 * index); }

  DEVICE float value() const {
    float value = __uint_as_float(bits);
    // Without the volatile asm, the compiler converts a byte again in each step that uses it.
    if (!IS_FLOAT<T>) asm volatile("cvt.rn.f32.u32 %0, %1;" : "=f"(value) : "r"(bits));
    return value;
  }
};

// Maps a coordinate into an image whose borders are mirrored. It returns 0 for a coordinate beyond
// the mirror image. Negative coordinates arrive wrapped around, and must be within 2^16 of zero.
DEVICE unsigned mirrored(unsigned at, unsigned side) {
  at = ~at < 1 << 16 ? ~at : at;
  return min(at, max(2 * side - 1, at) - at);
}

// The width of the border of a scale in which no window is centred.
DEVICE unsigned margin(const Batch& batch) { return batch.metric == Metric::MsSsim ? TAPS / 2 : 0; }

// The size of one scale, and its part of scratch: the blocks' partial sums, followed by the float
// planes of both images. A scale that is the source images themselves has no planes.
class Scale {
  unsigned channels;
  bool has_planes;
  Sums* start;

  DEVICE void shrink(unsigned factor) {
    width = width / factor + width % 2, height = height / factor + height % 2;
    has_planes = true;
  }

 public:
  unsigned width, height;

  DEVICE Scale(const Batch& batch, const Pair& pair, unsigned index)
      : channels(batch.channels), has_planes(false), start(pair.scratch) {
    width = pair.width, height = pair.height;
    if (batch.first_factor > 1) shrink(batch.first_factor);
#pragma unroll 1
    for (; index > 0; --index) *this = next();
  }

  DEVICE Scale next() const {
    Scale next = *this;
    next.start = reinterpret_cast<Sums*>(stored(has_planes ? 2 : 0, 0).origin);
    next.shrink(2);
    return next;
  }

  // Returns a channel's array of partial sums, which has room for the blocks of any tiling.
  DEVICE Sums* sums(unsigned channel) const {
    return start + uint64_t(channel * div_ceil(width, STRIP_COLUMNS)) * div_ceil(height, STEP_ROWS);
  }

  DEVICE Plane<float> stored(unsigned image, unsigned channel) const {
    constexpr unsigned UNIT = SCRATCH_ALIGNMENT / sizeof(float);
    const unsigned step = div_ceil(width, UNIT) * UNIT;
    const uint64_t before = uint64_t(step) * height * (image * channels + channel);
    return {aligned_up<float>(uintptr_t(sums(channels))) + before, int(step), 1};
  }

  // Returns a channel of the source image if T is a byte, and of the plane in scratch if T is
  // float.
  template <class T>
  DEVICE Plane<T> plane(const Pair& pair, unsigned image, unsigned channel) const {
    if constexpr (IS_FLOAT<T>) {
      return stored(image, channel);
    } else {
      const Image source = pair.image(image);
      return {reinterpret_cast<T*>(source.origin) + channel, source.step, int(channels)};
    }
  }
};
