// Writes a reduction's results. src/host/results.rs does the same on the host.
#pragma once

#include "params.h"
#include "types.cuh"

// One channel's place in each output.
struct Outputs {
  const Results& results;
  int channel;

  // Writes a value of the output's own type.
  template <class T>
  DEVICE void store(int output, T value) const {
    reinterpret_cast<T*>(results.addresses[output])[channel] = value;
  }

  // Writes a value in whichever type the output has. An integer is scaled, rounded with ties to
  // even, and saturated.
  DEVICE void convert(int output, double value) const {
    // Past 2^1000 either way, every result is already 0 or saturated.
    const int exponent = -min(max(results.scale_factor, -1000), 1000);
    const int scaled = __double2int_rn(value * __hiloint2double((1023 + exponent) << 20, 0));
    switch (results.kinds[output]) {
      case Kind::U8:
        return store(output, saturate<Npp8u>(scaled));
      case Kind::U16:
        return store(output, saturate<Npp16u>(scaled));
      case Kind::S16:
        return store(output, saturate<Npp16s>(scaled));
      case Kind::S32:
        return store(output, scaled);
      case Kind::F32:
        return store(output, float(value));
      case Kind::F64:
        return store(output, value);
    }
  }

  template <class T>
  static DEVICE T saturate(int value) {
    return min(max(value, int(Ends<T>::BOTTOM)), int(Ends<T>::TOP));
  }
};
