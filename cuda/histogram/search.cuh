// A binary search among a histogram's levels. Every lane takes the same number of steps, because
// lanes that left the search at different times would stay diverged.
#pragma once

#include "histogram/params.h"
#include "types.cuh"

template <class Level>
DEVICE Level level_at(const Bins& bins, unsigned index) {
  return __ldca(reinterpret_cast<const Level*>(bins.levels) + index);
}

// Advances each index of `found` past the levels for which `is_before(i, level)` holds, but not
// beyond `end(i)`. No index has to advance by more than `most`, which is at least 1.
template <class Level, int N, class End, class IsBefore>
DEVICE void search(const Bins& bins, Array<unsigned, N>& found, unsigned most, End end,
                   IsBefore is_before) {
  for (unsigned step = 1u << (31 - __clz(most)); step != 0; step /= 2) {
    unrolled<N>([&](int i) {
      const unsigned next = found.at[i] + step;
      Level probe = 0;
      if (next <= end(i)) probe = level_at<Level>(bins, next - 1);
      if (next <= end(i) && is_before(i, probe)) found.at[i] = next;
    });
  }
}
