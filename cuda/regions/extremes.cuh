// The minimum and the maximum, with their places.
//
// The pass over a region only finds the first item that holds an extreme, which takes far fewer
// instructions than finding the pixel. The thread that writes the result then searches that item.
#pragma once

#include "reduce/operators/index.cuh"
#include "regions/region.cuh"

// The operator for the minimum (if LEAST) or the maximum. Its position is that of an item.
template <class T, bool LEAST>
struct Extreme : Unary<T> {
  // Any element beats the default value of an int.
  using Partial = Found<Register<T>, LEAST>;

  static DEVICE Partial lift(const Sample<T>& sample) { return {sample.a, sample.position}; }

  class Accumulator {
    Partial best;

   public:
    template <class L>
    DEVICE void add(const L& lanes) {
      if constexpr (IS_PACKED<T>) {
        static_assert(std::is_unsigned_v<T>);
        constexpr uint32_t WORST = LEAST ? ~0u : 0;
        PackedBest<T, LEAST> packed;
        uint32_t any_kept = 0;
        unrolled<L::WORDS>([&](int i) {
          const uint32_t kept = lanes.kept_bits(i);
          packed.add((lanes.a.at[i] & kept) | (WORST & ~kept)), any_kept |= kept;
        });
        const int own = packed.best();
        if (any_kept != 0 && Partial::is_better(own, best.value)) best = {own, lanes.position};
      } else {
        float own;
        unrolled<L::COUNT>([&](int i) {
          // A masked-out element becomes all ones, which is a NaN and so is never the extreme.
          const float one = __uint_as_float(lanes.a.at[i] | ~lanes.kept_bits(i));
          own = i == 0 ? one : LEAST ? fminf(own, one) : fmaxf(own, one);
        });
        best.join({own, lanes.position});
      }
    }

    DEVICE Partial total() const { return best; }
  };

  // If all pixels are NaN, this is what the reductions give.
  static DEVICE double value(const Partial& total) {
    if (total.position != NOWHERE) return total.value;
    return LEAST ? Ends<T>::GREATEST_FINITE : Ends<T>::LEAST_FINITE;
  }

  template <int CHANNELS>
  static DEVICE Array<int, 2> place(const Partial& total, const Items<T, CHANNELS>& region,
                                    unsigned channel) {
    if (total.position == NOWHERE) return {{-1, -1}};
    const unsigned y = total.position >> 32, last = region.width - 1;
    unsigned x = total.position;
    // Only a call that shares its scratch with another can have a position outside the region.
    if (y >= region.height) return {{-1, -1}};
#pragma unroll 1
    for (; x < last; ++x) {
      const T element = reinterpret_cast<const T*>(region.pixel_address(y, x))[channel];
      if ((region.biased(element) == total.value) & (region.mask_at(y, x) != 0)) break;
    }
    return {{region.left + int(x), region.top + int(y)}};
  }
};
