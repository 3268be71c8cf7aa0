// The statistics of one channel. They are made of the reductions' own operators, so they follow the
// same rules for ties, NaN and precision.
#pragma once

#include "reduce/operators/index.cuh"
#include "reduce/operators/moments.cuh"

struct RnppiStatistics {
  double min, max, sum, mean, deviation;
  int64_t pixels;
  Array<int, 2> min_point, max_point;
};

// The moments of floats are offsets from one pixel. If that is an outlier they would give an
// imprecise sum, so floats are also summed plainly.
template <class T>
struct Statistics
    : Both<MinMaxIndx<T>, If<IS_FLOAT<T>, Both<Moments<T>, Sum<T>>, Moments<T>>> {
  using Total = decltype(widen(typename Statistics::Partial()));

  // `region` gives the width, and the place of the first pixel.
  template <class Items>
  static DEVICE RnppiStatistics result(const Total& total, const Items& region) {
    const auto& [extremes, sums] = total;
    const auto place = [&](uint64_t position) -> Array<int, 2> {
      if (position == NOWHERE) return {{-1, -1}};
      const unsigned y = position / unsigned(region.width);
      return {{region.left + int(unsigned(position) - y * region.width), region.top + int(y)}};
    };
    RnppiStatistics result;
    result.min = MinIndx<T>::template evaluate<Statistic::Min>(extremes.first, {});
    result.max = MaxIndx<T>::template evaluate<Statistic::Max>(extremes.second, {});
    result.min_point = place(extremes.first.position);
    result.max_point = place(extremes.second.position);
    if constexpr (IS_FLOAT<T>) {
      result.pixels = sums.first.count, result.sum = sums.second.value;
      result.deviation = Moments<T>::template evaluate<Statistic::StdDev>(sums.first, {});
    } else {
      result.pixels = sums.first.value, result.sum = sums.second.first.value;
      result.deviation = Moments<T>::template evaluate<Statistic::StdDev>(sums, {});
    }
    result.mean = result.sum / result.pixels;
    if (result.pixels == 0) {
      result.min = result.max = result.mean = result.deviation = Ends<double>::NOT_A_NUMBER;
    }
    return result;
  }
};
