// Locates a block's pair of images, their channels at each scale, and their scratch.
#pragma once

#include "fidelity/params.h"
#include "quality/common.cuh"
#include "types.cuh"

// One channel of a source, or of one of MS-SSIM's smaller scales.
struct Plane {
  uintptr_t origin;
  int64_t step;
  unsigned pixel_bytes;

  template <class T>
  DEVICE T* at(unsigned x, unsigned y) const {
    return reinterpret_cast<T*>(origin + y * step + x * pixel_bytes);
  }
};

// Calls `body` with a zero of the type that has this size. Only the loads depend on the type, so
// this uniform branch lets one kernel serve all three.
template <class Body>
DEVICE void with_type(unsigned element_bytes, Body body) {
  if (element_bytes == 1) {
    body(Npp8u());
  } else if (element_bytes == 2) {
    body(Npp16u());
  } else {
    body(Npp32f());
  }
}

struct Pair {
  const Params& params;
  // The grid may have a few more indices than there are pairs.
  unsigned index;

  DEVICE explicit Pair(const Params& params) : params(params), index(pair_of_block()) {}

  // Its size is not read.
  DEVICE Image image(unsigned which) const {
    if (!params.lists[0]) return params.images[which];
    const Image& listed = params.lists[which][index];
    return {listed.origin, listed.step, 0, 0};
  }

  // If a pair is not valid, none of its memory is accessed, and its scores are NaN.
  DEVICE bool is_valid() const {
    const int row_bytes = params.scales[0].width * params.channels * params.element_bytes;
    const auto suits = [&](const Image& image) {
      return image.origin != 0 && ((image.origin | image.step) & (params.element_bytes - 1)) == 0 &&
             (image.step >= row_bytes || image.step <= -row_bytes);
    };
    return !params.lists[0] || (suits(image(0)) && suits(image(1)));
  }

  DEVICE uintptr_t scratch() const { return params.scratch + index * params.pair_bytes; }

  // The first scale has the sources' type, and the others have floats.
  DEVICE Plane plane(unsigned scale, unsigned which, unsigned channel) const {
    if (scale == 0) {
      const Image source = image(which);
      const unsigned bytes = params.element_bytes;
      return {source.origin + channel * bytes, source.step, params.channels * bytes};
    }
    const Scale& own = params.scales[scale];
    const int64_t step = own.width * int64_t(sizeof(float));
    const unsigned before = which * params.channels + channel;
    return {scratch() + own.planes + before * step * own.height, step, sizeof(float)};
  }

  // One partial sum for each of the channel's blocks.
  DEVICE double* sums(unsigned scale, unsigned channel) const {
    const Scale& own = params.scales[scale];
    return reinterpret_cast<double*>(scratch() + own.sums) + uint64_t(channel) * own.blocks;
  }
};
