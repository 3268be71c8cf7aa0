// The statistics of one channel. The sums are those of the reductions' own operators, so they have
// the same precision.
#pragma once

#include "reduce/operators/moments.cuh"
#include "regions/extremes.cuh"

struct RnppiStatistics {
  double min, max, sum, mean, deviation;
  int64_t pixels;
  Array<int, 2> min_point, max_point;
};

// The moments of floats are offsets from one pixel. If that is an outlier they would give an
// imprecise sum, so floats are also summed plainly.
template <class T>
using Sums = If<IS_FLOAT<T>, Both<Moments<T>, Sum<T>>, Moments<T>>;

template <class T, class Least = Extreme<T, true>, class Greatest = Extreme<T, false>>
struct Statistics : Both<Both<Least, Greatest>, Sums<T>> {
  using Total = decltype(widen(typename Statistics::Partial()));

  // The whole warp calls this, with the same total.
  template <class Items>
  static DEVICE RnppiStatistics result(const Total& total, const Items& region, unsigned channel) {
    const auto& [extremes, sums] = total;
    RnppiStatistics result;
    result.min = Least::value(extremes.first), result.max = Greatest::value(extremes.second);
    const auto places = places_of(extremes, region, channel);
    result.min_point = places.at[0], result.max_point = places.at[1];
    if constexpr (IS_FLOAT<T>) {
      result.pixels = sums.first.count, result.sum = sums.second.value;
      result.deviation = Moments<T>::template evaluate<Statistic::StdDev>(sums.first, {});
    } else {
      const int bias = region.biased(0);
      result.min -= bias, result.max -= bias;
      result.pixels = sums.first.value, result.sum = sums.second.first.value - bias * result.pixels;
      result.deviation = Moments<T>::template evaluate<Statistic::StdDev>(sums, {});
    }
    result.mean = result.sum / result.pixels;
    if (result.pixels == 0) {
      result.min = result.max = result.mean = result.deviation = Ends<double>::NOT_A_NUMBER;
    }
    return result;
  }
};
