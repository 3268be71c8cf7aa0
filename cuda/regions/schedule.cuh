// Shares the regions out among blocks and warps. The shares depend only on the list and the grid,
// so the same call always gives the same bits.
//
// A small region is read by one warp, and the warps take the list's entries by turns. A large one
// is cut into tiles. The tiles of all large regions are numbered in the list's order, and each
// block takes an equal run of them. So a block has whole regions, but for its first and its last,
// which may be split between blocks.
//
// A block finds the region of a tile in two steps. The list is cut into a group for each thread,
// and the prefix sums of the groups' tiles give the group. The block then scans that group's
// regions, a "window" of one for each thread at a time. If each group is one region, no launch has
// to count the groups' tiles first, and the groups are the only window.
#pragma once

#include "regions/region.cuh"
#include "scan.cuh"

constexpr int REGION_WARPS = REGION_THREADS / WARP;

// Entry i is the first tile of thread i's region or group, and the last entry is the end.
using Bounds = uint64_t[REGION_THREADS + 1];

// Writes the prefix sums of the threads' `tiles`, from `start`. The whole block must call this.
DEVICE void scan_block(uint64_t tiles, uint64_t start, Bounds& bounds) {
  __shared__ uint64_t of_warp[REGION_WARPS];
  uint64_t end = scan_warp(tiles);
  if (threadIdx.x % WARP == WARP - 1) of_warp[threadIdx.x / WARP] = end;
  __syncthreads();
  unrolled<REGION_WARPS - 1>([&](unsigned warp) {
    if (warp < threadIdx.x / WARP) end += of_warp[warp];
  });
  if (threadIdx.x == 0) bounds[0] = start;
  bounds[threadIdx.x + 1] = start + end;
  __syncthreads();
}

// Returns the entry that holds `tile`. The whole block must call this.
DEVICE unsigned entry_of(uint64_t tile, const Bounds& bounds) {
  return __syncthreads_count(bounds[threadIdx.x + 1] <= tile);
}

// A small region has no tiles, and nor has an index past the end of the list.
template <class Items>
DEVICE uint64_t tiles_of(const RegionsParams& params, unsigned index) {
  if (index >= params.regions.count) return 0;
  const uint64_t items = Items(params, index).count();
  return items <= params.warp_items ? 0 : (items + TILE_ITEMS - 1) / TILE_ITEMS;
}

// Writes the number of tiles in the group that has this block's index.
template <class Items>
DEVICE void count_group(const RegionsParams& params) {
  __shared__ Bounds sums;
  uint64_t tiles = 0;
#pragma unroll 1
  for (unsigned nth = threadIdx.x; nth < params.group_size; nth += REGION_THREADS) {
    tiles += tiles_of<Items>(params, blockIdx.x * params.group_size + nth);
  }
  scan_block(tiles, 0, sums);
  uint64_t* const counts = reinterpret_cast<uint64_t*>(params.group_tiles);
  if (threadIdx.x == 0) counts[blockIdx.x] = sums[REGION_THREADS];
}

// Which piece of a region a share is. A block's scratch has room for the first two.
enum class Piece { Later, First, Whole };

// Some items of one region, for a block or for a warp.
struct Share {
  unsigned region;
  // The range may go past the region's last item.
  uint64_t first, end;
  Piece piece;
  // A warp gets each region in its turn, and must skip those that are large.
  bool is_of_block;

  DEVICE unsigned threads() const { return is_of_block ? REGION_THREADS : WARP; }
  // This thread's index among them.
  DEVICE unsigned thread() const { return is_of_block ? threadIdx.x : threadIdx.x % WARP; }

  DEVICE void synchronise() const {
    if (is_of_block) {
      __syncthreads();
    } else {
      __syncwarp();
    }
  }
};

// Gives the block its shares, and then each warp its own. It also writes the block's Split.
// A launch that only merges has no shares.
template <class Items>
class Schedule {
  const RegionsParams& params;
  // The block's tiles that are still to be read.
  uint64_t tile, end;
  // The index of the region after the window, or 0 before the first window.
  unsigned scanned;
  // The warp's next region. Neighbours in the list go to different blocks.
  unsigned turn = threadIdx.x / WARP * gridDim.x + blockIdx.x;

  static DEVICE Bounds& bounds(bool is_scanned_window) {
    __shared__ Bounds both[2];
    return both[is_scanned_window];
  }

  DEVICE Bounds& groups() const { return bounds(false); }
  DEVICE Bounds& window() const { return bounds(params.group_size > 1); }
  DEVICE Split& split() const { return reinterpret_cast<Split*>(params.splits)[blockIdx.x]; }

  DEVICE uint64_t block_tiles() const {
    return (groups()[REGION_THREADS] + gridDim.x - 1) / gridDim.x;
  }

  // Moves the window on until it holds `tile`. That fails only if another call has overwritten the
  // groups' counts in scratch.
  DEVICE bool move_window() {
    if (scanned != 0 && tile < window()[REGION_THREADS]) return true;
    const unsigned group = entry_of(tile, groups());
    const bool jumps = scanned <= group * params.group_size;
    uint64_t start = jumps ? groups()[group] : window()[REGION_THREADS];
    if (jumps) scanned = group * params.group_size;
#pragma unroll 1
    do {
      scan_block(tiles_of<Items>(params, scanned + threadIdx.x), start, window());
      scanned += REGION_THREADS, start = window()[REGION_THREADS];
    } while (start <= tile && scanned < params.regions.count);
    return tile < start;
  }

  DEVICE Share take_tiles() {
    const unsigned entry = entry_of(tile, window()), region = scanned - REGION_THREADS + entry;
    const uint64_t from = window()[entry], to = window()[entry + 1], last = min(to, end);
    const Piece piece = from < tile ? Piece::Later : to > end ? Piece::First : Piece::Whole;
    if (piece == Piece::First && threadIdx.x == 0) {
      split() = {region, unsigned((to - 1) / block_tiles())};
    }
    const Share share{region, (tile - from) * TILE_ITEMS, (last - from) * TILE_ITEMS, piece, true};
    tile = last;
    return share;
  }

 public:
  DEVICE explicit Schedule(const RegionsParams& params)
      : params(params), scanned(params.group_size > 1 ? 0 : REGION_THREADS) {
    if (params.phase == Phase::Merge) {
      tile = end = 0, turn = params.regions.count;
      return;
    }
    const uint64_t* const counts = reinterpret_cast<const uint64_t*>(params.group_tiles);
    const bool is_alone = params.regions.count == 1;
    const uint64_t tiles = params.group_size > 1
                               ? counts[threadIdx.x]
                               : tiles_of<Items>(params, is_alone ? 0 : threadIdx.x);
    if (is_alone) {
      // Every prefix sum is the one region's tiles.
      if (threadIdx.x == 0) groups()[0] = 0;
      groups()[threadIdx.x + 1] = tiles;
      __syncthreads();
    } else {
      scan_block(tiles, 0, groups());
    }
    tile = blockIdx.x * block_tiles();
    end = min(tile + block_tiles(), groups()[REGION_THREADS]);
    if (threadIdx.x == 0) split() = {};
  }

  // Returns whether there is another share.
  DEVICE bool next(Share& share) {
    if (tile < end && move_window()) {
      share = take_tiles();
      return true;
    }
    share = {turn, 0, params.warp_items, Piece::Whole, false};
    end = 0, turn += REGION_WARPS * gridDim.x;
    return share.region < params.regions.count;
  }
};
