// Converts a reduction's results to their outputs' types, and writes them.
// src/host/reduce/results.rs does the same on the host.
#pragma once

#include "reduce/operator.cuh"

template <class T>
constexpr Type TYPE = std::is_same_v<T, Npp8u>    ? Type::U8
                      : std::is_same_v<T, Npp8s>  ? Type::S8
                      : std::is_same_v<T, Npp16u> ? Type::U16
                      : std::is_same_v<T, Npp16s> ? Type::S16
                      : std::is_same_v<T, Npp32u> ? Type::U32
                      : std::is_same_v<T, Npp32s> ? Type::S32
                      : std::is_same_v<T, Npp64s> ? Type::S64
                      : std::is_same_v<T, Npp32f> ? Type::F32
                                                  : Type::F64;

// Returns `whole` times 2^-scale_factor, rounded with ties to even and saturated to 64 bits.
DEVICE int64_t scaled(int64_t whole, int scale_factor) {
  if (scale_factor <= 0) {
    // Any value but 0 already saturates with a shift of 63.
    const int shift = -max(scale_factor, -63);
    const int64_t raised = uint64_t(whole) << shift;
    return raised >> shift == whole ? raised : whole < 0 ? INT64_MIN : INT64_MAX;
  }
  if (scale_factor > 63) return 0;
  const int64_t floor = whole >> scale_factor;
  const uint64_t fraction = uint64_t(whole) << (64 - scale_factor);
  return floor + ((fraction | (floor & 1)) > uint64_t(1) << 63);
}

DEVICE int64_t scaled(int128_t whole, int scale_factor) {
  if (whole == int64_t(whole)) return scaled(int64_t(whole), scale_factor);
  if (scale_factor > 0) {
    const int shift = min(scale_factor, 126);
    whole = (whole + (int128_t(1) << (shift - 1)) - 1 + (whole >> shift & 1)) >> shift;
  }
  return whole == int64_t(whole) ? int64_t(whole) : whole < 0 ? INT64_MIN : INT64_MAX;
}

// Converts a result to the output type T. A result that already has T's register type is a source
// element or an index, and is written unchanged.
template <class T, class Value>
DEVICE T convert(Value value, int scale_factor) {
  if constexpr (std::is_same_v<Value, Register<T>> && !std::is_same_v<Value, int64_t>) {
    return value;
  } else if constexpr (IS_FLOAT<T>) {
    if constexpr (std::is_same_v<Value, int128_t> || std::is_same_v<Value, int64_t>) {
      return to_double(value);
    } else {
      return value;
    }
  } else {
    int64_t whole;
    if constexpr (IS_FLOAT<Value>) {
      // NPP rounds a mean or a root to an integer before it scales it down, and rounds again after.
      const int up = -min(max(scale_factor, -126), 0);
      whole = scaled(int64_t(__double2ll_rn(value * __hiloint2double((1023 + up) << 20, 0))),
                     max(scale_factor, 0));
    } else {
      whole = scaled(If < sizeof(Value) == 16, int128_t, int64_t > (value), scale_factor);
    }
    return min(max(whole, int64_t(Ends<T>::BOTTOM)), int64_t(Ends<T>::TOP));
  }
}

template <class T, class Value>
DEVICE void store(T* output, int channel, Value value, int scale_factor) {
  output[channel] = convert<T>(value, scale_factor);
}

// Stores a result with two parts: a complex number or a point.
template <class T, class Value>
DEVICE void store(T* output, int channel, Array<Value, 2> parts, int scale_factor) {
  unrolled<2>([&](int i) { store(output, 2 * channel + i, parts.at[i], scale_factor); });
}

// One output that a kernel can write: the Statistic S, with elements (or parts) of type T. Several
// functions share a kernel, so a call may want only some of the kernel's outputs.
template <Statistic S, class T>
struct Output {
  using Element = T;

  // Writes one channel's value, if the call has this output.
  template <class Op, class Total>
  static DEVICE void write(const Total& total, const Results& results, int channel) {
    uintptr_t address = 0;
    unrolled<MAX_OUTPUTS>([&](int i) {
      if (results.statistics[i] == S && results.parts[i] == TYPE<T>)
        address |= results.addresses[i];
    });
    if (address == 0) return;
    store(reinterpret_cast<T*>(address), channel, Op::template evaluate<S>(total, results),
          results.scale_factor);
  }
};
