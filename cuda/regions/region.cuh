// Reads a region from a call's list, and cuts it into items. src/host/regions/list.rs applies the
// same rules to the list.
//
// A "chunk" is a run of pixels that starts at an aligned address, and has 16 bytes of each channel.
// Every row of a region has the same number of chunks, and its other pixels are "edges". A region's
// "items" are all its chunks in row-major order, and then all its edge pixels.
#pragma once

#include "reduce/loads.cuh"
#include "regions/params.h"

// Whether rows with this step, at least one of them, could be those of an image.
DEVICE bool is_image(int step, uint64_t row_bytes, unsigned height) {
  constexpr uint64_t MOST_BYTES = uint64_t(1) << 40;
  const unsigned pitch = step < 0 ? -unsigned(step) : step;
  return (height == 1 || pitch >= row_bytes) &&
         uint64_t(height - 1) * pitch + row_bytes <= MOST_BYTES;
}

// Clips the run of `length` pixels from `start` to a side of an image. Returns the length left.
DEVICE int clip(int& start, int length, int side) {
  const int64_t end = min(int64_t(start) + length, int64_t(side));
  start = max(start, 0);
  return end > start ? int(end - start) : 0;
}

template <class T, int CHANNELS>
class Items : public Region {
 public:
  using Source = Pixels<T, CHANNELS>;
  static constexpr int CHUNK_PIXELS = VECTOR_BYTES / sizeof(T);

  // The place of its first pixel, to which the places of its extremes are added.
  int left = 0, top = 0;
  unsigned row_chunks, row_edges;
  // That of RegionsParams. Every element is read with an XOR of it.
  uint32_t bias;

  // `index` must be below the list's count.
  DEVICE Items(const RegionsParams& params, unsigned index)
      : Region(params.regions.image), bias(sizeof(T) == 2 ? params.bias : 0) {
    const Regions& regions = params.regions;
    if (regions.descriptors != 0) {
      static_cast<Region&>(*this) = reinterpret_cast<const Region*>(regions.descriptors)[index];
      if (!is_readable()) width = height = 0;
    } else if (regions.rects != 0) {
      const auto rect = reinterpret_cast<const Array<int, 4>*>(regions.rects)[index];
      left = rect.at[0], width = clip(left, rect.at[2], width);
      top = rect.at[1], height = clip(top, rect.at[3], height);
      origin = pixel_address(top, left);
      if (mask != 0) mask = mask_address(top, left);
    }
    const int longest_head = step % VECTOR_BYTES == 0 ? head(0) : VECTOR_BYTES / Source::UNIT - 1;
    row_chunks = max(width - longest_head, 0) / CHUNK_PIXELS;
    row_edges = width - row_chunks * CHUNK_PIXELS;
  }

  DEVICE uint64_t chunks() const { return uint64_t(row_chunks) * unsigned(height); }
  DEVICE uint64_t count() const { return uint64_t(row_chunks + row_edges) * unsigned(height); }

  DEVICE uintptr_t pixel_address(int y, unsigned x) const {
    return origin + int64_t(y) * step + uint64_t(x) * Source::BYTES;
  }

  DEVICE uintptr_t mask_address(int y, unsigned x) const {
    return mask + int64_t(y) * mask_step + x;
  }

  DEVICE Register<T> biased(Register<T> element) const {
    if constexpr (IS_PACKED<T>) element ^= T(bias);
    return element;
  }

  // It is 0 if the pixel is left out.
  DEVICE unsigned mask_at(int y, unsigned x) const {
    return mask == 0 ? 1 : *reinterpret_cast<const uint8_t*>(mask_address(y, x));
  }

  // Positions compare in row-major order.
  static DEVICE uint64_t position(unsigned y, unsigned x) { return uint64_t(y) << 32 | x; }

  // The column at which chunk `nth` of row `y` starts.
  DEVICE unsigned chunk_column(int y, unsigned nth) const { return head(y) + nth * CHUNK_PIXELS; }

  DEVICE unsigned edge_column(int y, unsigned nth) const {
    return nth < head(y) ? nth : nth + row_chunks * CHUNK_PIXELS;
  }

 private:
  // The number of pixels before the first aligned one of row `y`.
  DEVICE unsigned head(int y) const { return Source::head(pixel_address(y, 0)); }

  // A descriptor that could not be that of an image counts as empty.
  DEVICE bool is_readable() const {
    return origin != 0 && width > 0 && height > 0 && (origin | step) % Source::UNIT == 0 &&
           is_image(step, uint64_t(width) * Source::BYTES, height) &&
           (mask == 0 || is_image(mask_step, width, height));
  }
};
