// A pair's images at each scale. src/ops/quality/scratch.rs lays out the same scratch.
#pragma once

#include "quality/pairs.cuh"

// One channel of an image, from some column on.
template <class T>
struct Plane {
  T* origin;
  // Elements to the next row, and to the next pixel.
  int step, stride;

  DEVICE T* row(int y) const { return origin + int64_t(y) * step; }
  DEVICE Plane from_column(unsigned x) const { return {origin + x * stride, step, stride}; }
};

// A pixel on its way from memory. A byte is widened only where it is used, so that nothing waits
// for its load.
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

  // For floats: four of them, from an aligned one.
  static DEVICE void load_vector(Loaded* four, const T* pixels) {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(four[0].bits), "=r"(four[1].bits), "=r"(four[2].bits), "=r"(four[3].bits)
                 : "l"(pixels));
  }

  // For bytes: eight of them, from an aligned one, as two words.
  static DEVICE void load_words(Loaded* two, const T* pixels) {
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];"
                 : "=r"(two[0].bits), "=r"(two[1].bits)
                 : "l"(pixels));
  }

  DEVICE float byte(int index) const { return uint8_t(bits >> 8 * index); }

  DEVICE float value() const {
    float value = __uint_as_float(bits);
    // Left to itself, the compiler converts a byte again for each step that uses it.
    if (!IS_FLOAT<T>) asm volatile("cvt.rn.f32.u32 %0, %1;" : "=f"(value) : "r"(bits));
    return value;
  }
};

// The pixel that stands for the one at `at` where the edges are mirrors, or 0 past their images.
// Places before the first pixel wrap around, by less than 2^16.
DEVICE unsigned mirrored(unsigned at, unsigned side) {
  at = ~at < 1 << 16 ? ~at : at;
  return min(at, max(2 * side - 1, at) - at);
}

// The pixels on each side of a scale that get no window.
DEVICE unsigned margin(const Batch& batch) { return batch.metric == Metric::MsSsim ? TAPS / 2 : 0; }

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

  // It has room for a channel's blocks however they are tiled.
  DEVICE Sums* sums(unsigned channel) const {
    return start + uint64_t(channel * div_ceil(width, STRIP_COLUMNS)) * div_ceil(height, STEP_ROWS);
  }

  DEVICE Plane<float> stored(unsigned image, unsigned channel) const {
    constexpr unsigned UNIT = SCRATCH_ALIGNMENT / sizeof(float);
    const unsigned step = div_ceil(width, UNIT) * UNIT;
    const uint64_t before = uint64_t(step) * height * (image * channels + channel);
    return {aligned_up<float>(uintptr_t(sums(channels))) + before, int(step), 1};
  }

  // Bytes are the sources, and floats the planes in scratch.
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
