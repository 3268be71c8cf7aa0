// Histograms of 16-bit values, in bins of equal width.
#pragma once

#include "histogram/tally.cuh"

template <class T>
struct EvenBins : Direct {
  using Element = T;

  template <int CHANNELS>
  static DEVICE void prepare(const Counting&) {}

  template <int CHANNELS, int N>
  static DEVICE Array<unsigned, N> find(const Bins& bins, int, const Array<int, N>& values) {
    // The subtraction is unsigned, so a value below the lower level wraps to beyond the upper one.
    const auto offset = [&](int i) { return unsigned(values.at[i]) - unsigned(bins.lower); };
    Array<unsigned, N> found;
    if (bins.short_density != 0) {
      unrolled<N>([&](int i) { found.at[i] = __umulhi(offset(i), bins.short_density); });
    } else {
      const unsigned high = bins.density.fraction >> 32, low = bins.density.fraction;
      unrolled<N>([&](int i) {
        const unsigned part = (uint64_t(offset(i)) * high + __umulhi(offset(i), low)) >> 32;
        found.at[i] = offset(i) < bins.span ? offset(i) * bins.density.whole + part : ~0u;
      });
    }
    return found;
  }
};
