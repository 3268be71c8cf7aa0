// The kernel of the statistics of regions. A call launches it once for each Phase that it needs.
#pragma once

#include "counters.cuh"
#include "regions/read.cuh"
#include "regions/statistics.cuh"

template <class T, int CHANNELS>
class RegionsKernel {
  using Op = Statistics<T>;
  using Total = typename Op::Total;
  using Region = Items<T, CHANNELS>;
  static_assert(sizeof(Stored<Total>) <= PIECE_BYTES);

  const RegionsParams& params;

  static DEVICE Total& of_warp(unsigned warp, unsigned channel) {
    // A __shared__ variable cannot have a type with member initialisers, so this is raw storage.
    __shared__ uint4 space[REGION_WARPS * CHANNELS * sizeof(Stored<Total>) / sizeof(uint4)];
    return reinterpret_cast<Stored<Total>*>(space)[warp * CHANNELS + channel].partial;
  }

  static DEVICE void keep(int channel, const Total& total) {
    if (threadIdx.x % WARP == 0) of_warp(threadIdx.x / WARP, channel) = total;
  }

  // Gives each lane of a warp the total of what the share's warps have kept.
  static DEVICE Total total_of(const Share& share, unsigned channel) {
    if (!share.is_of_block) return of_warp(threadIdx.x / WARP, channel);
    const unsigned lane = threadIdx.x % WARP;
    Total total = lane < REGION_WARPS ? of_warp(lane, channel) : Total{};
    join_parts(total);
    return total;
  }

  DEVICE Total& stored(unsigned block, Piece piece, unsigned channel) const {
    const unsigned index = (block * 2 + unsigned(piece)) * CHANNELS + channel;
    return reinterpret_cast<Stored<Total>*>(params.pieces)[index].partial;
  }

  DEVICE RnppiStatistics& result(unsigned region, unsigned channel) const {
    return reinterpret_cast<RnppiStatistics*>(params.results)[size_t(region) * CHANNELS + channel];
  }

  // Finds the split region that this block is to merge, if there is one. The share's range is then
  // that of the blocks that have its pieces.
  DEVICE bool find_split(Share& share) const {
    if (params.phase == Phase::Read) return false;
    if (params.phase == Phase::ReadAndMerge) {
      __syncthreads();
      const bool is_last = threadIdx.x == 0 && count_block(params.counter, gridDim.x);
      if (!__syncthreads_or(is_last)) return false;
    }
    const unsigned first = params.phase == Phase::Merge ? blockIdx.x : 0;
    const Split split = reinterpret_cast<const Split*>(params.splits)[first];
    share = {split.region, first, split.last_block + 1, Piece::Whole, true};
    // The last two tests fail only if another call was given the same scratch.
    return split.last_block > first && split.last_block < gridDim.x &&
           split.region < params.regions.count;
  }

  DEVICE void merge_pieces(unsigned first, unsigned end) const {
#pragma unroll 1
    for (int channel = 0; channel < CHANNELS; ++channel) {
      Total total;
#pragma unroll 1
      for (unsigned block = first + threadIdx.x; block < end; block += REGION_THREADS) {
        total.join(Total(stored(block, block == first ? Piece::First : Piece::Later, channel)));
      }
      join_parts(total), keep(channel, total);
    }
  }

  // Merges what the share's warps have kept, and writes it as a result or as a piece. The warps
  // take the channels by turns.
  DEVICE void finish(const Share& share, const Region& region) const {
    share.synchronise();
#pragma unroll 1
    for (unsigned channel = share.thread() / WARP; channel < CHANNELS;
         channel += share.threads() / WARP) {
      const Total total = total_of(share, channel);
      const bool is_writer = threadIdx.x % WARP == 0;
      if (share.piece == Piece::Whole) {
        const RnppiStatistics statistics = Op::result(total, region, channel);
        if (is_writer) result(share.region, channel) = statistics;
      } else if (is_writer) {
        stored(blockIdx.x, share.piece, channel) = total;
      }
    }
    share.synchronise();
  }

 public:
  DEVICE explicit RegionsKernel(const RegionsParams& params) : params(params) {}

  // The shares of blocks, those of warps and the merge all go through one loop, so that the kernel
  // has only one copy of its body.
  DEVICE void run() const {
    if (params.phase == Phase::Count) return count_group<Region>(params);
    Schedule<Region> schedule(params);
#pragma unroll 1
    for (bool merges = false; !merges;) {
      Share share;
      merges = !schedule.next(share);
      if (merges && !find_split(share)) return;
      const Region region(params, share.region);
      if (merges) {
        merge_pieces(share.first, share.end);
      } else if (share.is_of_block || region.count() <= params.warp_items) {
        reduce_warp<Op>(region, share, [](int channel, const Total& own) { keep(channel, own); });
      } else {
        continue;
      }
      finish(share, region);
    }
  }
};

template <class T, int CHANNELS>
constexpr int LEAST_REGION_BLOCKS =
    CHANNELS == 1 && !IS_FLOAT<T> ? ONE_CHANNEL_BLOCKS_PER_SM : BLOCKS_PER_SM;

#define RNPP_REGIONS_KERNEL(name, T, channels)                                                     \
  extern "C" __global__ void __launch_bounds__(REGION_THREADS, (LEAST_REGION_BLOCKS<T, channels>)) \
      name(const __grid_constant__ RegionsParams params) {                                         \
    RegionsKernel<T, channels>(params).run();                                                      \
  }
