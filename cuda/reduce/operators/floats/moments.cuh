// The first and second moments of one source or of two, in pairs of floats. They are sums of the
// offsets from a centre, as in operators/moments.cuh.
#pragma once

#include "reduce/operator.cuh"
#include "reduce/operators/floats/pairs.cuh"

template <int SOURCES>
struct Offsets {
  static constexpr bool IS_QUICK = true;
  int count = 0;
  float centres[SOURCES]{};
  // The sum of each source's offsets. Then come the sum of the squared offsets of all sources and,
  // if there are two, the sum of the products of their offsets.
  FloatPair sums[2 * SOURCES]{};

  DEVICE FloatPair& squares() { return sums[SOURCES]; }
  DEVICE FloatPair& products() { return sums[2 * SOURCES - 1]; }

  // Returns the sums of one sample.
  DEVICE Offsets of(const Sample<float>& sample) const {
    Offsets one = *this;
    one.count = 1;
    one.squares() = square(one.sums[0] = two_sum(sample.a, -centres[0]));
    if constexpr (SOURCES == 2) {
      one.squares() = one.squares() + square(one.sums[1] = two_sum(sample.b, -centres[1]));
      one.products() = one.sums[0] * one.sums[1];
    }
    return one;
  }

  // Adds sums that have the same centres.
  DEVICE void add(const Offsets& next) {
    count += next.count;
    unrolled<2 * SOURCES>([&](int i) { sums[i] = sums[i] + next.sums[i]; });
  }

  DEVICE void normalise() {
    for (FloatPair& sum : sums) sum = normalised(sum);
  }

  DEVICE void move_to(const float (&others)[SOURCES]) {
    FloatPair shifts[SOURCES], before[SOURCES];
    bool moves = false;
    unrolled<SOURCES>([&](int i) {
      shifts[i] = two_sum(count == 0 ? others[i] : centres[i], -others[i]);
      centres[i] = others[i], before[i] = sums[i], moves |= shifts[i].high != 0;
      sums[i] = sums[i] + shifts[i] * float(count);
      squares() = squares() + shifts[i] * (before[i] + sums[i]);
    });
    if constexpr (SOURCES == 2)
      products() = products() + (shifts[0] * sums[1] + shifts[1] * before[0]);
    normalise();
    // Underflow must not make values that differ look constant.
    if (moves && squares().high < 0x1p-126f) squares() = pair_of(0x1p-126f);
  }

  DEVICE void join(Offsets next) {
    if (count == 0) unrolled<SOURCES>([&](int i) { centres[i] = next.centres[i]; });
    next.move_to(centres), add(next), normalise();
  }

  DEVICE void join_warp() {
    float common[SOURCES];
    const int warp_count = warp_sum(count);
    unrolled<SOURCES>([&](int i) { common[i] = central(i, warp_count); });
    move_to(common);
    unrolled<5>([&](int bit) {
      for (FloatPair& sum : sums) {
        sum = sum + FloatPair{__shfl_xor_sync(WHOLE_WARP, sum.high, 1 << bit),
                              __shfl_xor_sync(WHOLE_WARP, sum.low, 1 << bit)};
      }
    });
    count = warp_count, normalise();
  }

 private:
  // Returns the lanes' centre that lies nearest to the warp's mean. An outlier would cost more
  // digits than a pair can spare, and the mean itself would make the offsets of integers inexact.
  DEVICE float central(int source, float warp_count) const {
    float sum = fmaf(float(count), centres[source], sums[source].high);
    unrolled<5>([&](int bit) { sum += __shfl_xor_sync(WHOLE_WARP, sum, 1 << bit); });
    const float away = fabsf(fmaf(warp_count, centres[source], -sum));
    const unsigned key = (count == 0 ? ~0u : __float_as_uint(away)) / WARP * WARP;
    return __shfl_sync(WHOLE_WARP, centres[source],
                       warp_best<true>(key + threadIdx.x % WARP) % WARP);
  }
};

template <int SOURCES>
DEVICE bool is_trusted(Offsets<SOURCES> partial) {
  return is_safe(partial.squares().high) && isfinite(partial.products().high);
}

template <int SOURCES>
struct MomentsInFloats : If<SOURCES == 1, Unary<float>, Binary<float>> {
  using Partial = Offsets<SOURCES>;

  // Returns empty sums that have `sample` as their centre.
  static DEVICE Partial centred_at(const Sample<float>& sample) {
    Partial empty;
    unrolled<SOURCES>([&](int i) { empty.centres[i] = i == 0 ? sample.a : sample.b; });
    return empty;
  }

  static DEVICE Partial lift(const Sample<float>& sample) { return centred_at(sample).of(sample); }

  class Accumulator {
    Partial partial;

   public:
    template <class L>
    DEVICE void add(const L& lanes) {
      static_assert(SOURCES == 1 || !L::MASKED);
      unrolled<L::COUNT>([&](int from_last) {
        const int i = L::COUNT - 1 - from_last;
        if (partial.count != 0 || !lanes.is_kept(i)) return;
        partial.centres[0] = lanes.a.element(i);
        if (SOURCES == 2) partial.centres[SOURCES - 1] = lanes.b.element(i);
      });
      Partial chunk;
      unrolled<L::COUNT>([&](int i) {
        // A masked-out element is replaced by the centre, so it adds nothing to the sums.
        Sample<float> sample = lanes.sample(i);
        if (!lanes.is_kept(i)) sample.a = partial.centres[0];
        Partial one = partial.of(sample);
        one.count = lanes.is_kept(i);
        if (i == 0) {
          chunk = one;
        } else {
          chunk.add(one);
        }
      });
      partial.add(chunk), partial.normalise();
    }
    DEVICE Partial total() const { return partial; }
  };
};
