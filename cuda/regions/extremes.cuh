// The minimum and the maximum, with their places.
//
// The pass over a region only finds the first item that holds an extreme, which takes far fewer
// instructions than finding the pixel. The warp that writes the result then searches that item.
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

    static DEVICE float better(float a, float b) { return LEAST ? fminf(a, b) : fmaxf(a, b); }

   public:
    // Every float but NaN replaces a NaN, even an infinity.
    DEVICE Accumulator() {
      if constexpr (IS_FLOAT<T>) best.value = Ends<float>::NOT_A_NUMBER;
    }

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
          own = i == 0 ? one : better(own, one);
        });
        if (own == better(own, best.value) & own != best.value) best = {own, lanes.position};
      }
    }

    DEVICE Partial total() const {
      return IS_FLOAT<T> && best.position == NOWHERE ? Partial{} : best;
    }
  };

  // If all pixels are NaN, this is what the reductions give.
  static DEVICE double value(const Partial& total) {
    if (total.position != NOWHERE) return total.value;
    return LEAST ? Ends<T>::GREATEST_FINITE : Ends<T>::LEAST_FINITE;
  }
};

// Returns the places of the minimum and of the maximum. The whole warp calls this. Each half of it
// searches one item, with a lane for each pixel.
template <class T, int CHANNELS>
DEVICE Array<Array<int, 2>, 2> places_of(
    const Pair<Found<Register<T>, true>, Found<Register<T>, false>>& extremes,
    const Items<T, CHANNELS>& region, unsigned channel) {
  constexpr int HALF = WARP / 2;
  static_assert(Items<T, CHANNELS>::CHUNK_PIXELS <= HALF);
  const uint64_t positions[] = {extremes.first.position, extremes.second.position};
  const bool is_upper = threadIdx.x & HALF;
  const uint64_t own = is_upper ? positions[1] : positions[0];
  const unsigned y = own >> 32, x = unsigned(own) + threadIdx.x % HALF;
  bool is_extreme = false;
  if (y < region.height && x < region.width) {
    const T element = reinterpret_cast<const T*>(region.pixel_address(y, x))[channel];
    const auto value = is_upper ? extremes.second.value : extremes.first.value;
    is_extreme = (region.biased(element) == value) & (region.mask_at(y, x) != 0);
  }
  const unsigned hits = __ballot_sync(WHOLE_WARP, is_extreme);
  Array<Array<int, 2>, 2> places;
  unrolled<2>([&](int half) {
    const int nth = __ffs(uint16_t(hits >> half * HALF)) - 1;
    const int left = region.left + int(positions[half]),
              top = region.top + int(positions[half] >> 32);
    places.at[half] = {{nth < 0 ? -1 : left + nth, nth < 0 ? -1 : top}};
  });
  return places;
}
