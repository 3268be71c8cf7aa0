//! The tuning constants of the statistics of regions. None has been measured yet: they follow those
//! of the reductions. An item is a chunk or an edge pixel (see `cuda/regions/region.cuh`).

/// The threads in a block.
pub const REGION_THREADS: u32 = 256;

/// The launch bound, which caps a kernel at 128 registers.
#[allow(dead_code, reason = "only the kernels read it")]
pub const BLOCKS_PER_SM: u32 = 2;

/// The launch bound for one channel, which caps a kernel at 80 registers. With 4, it spills.
#[allow(dead_code, reason = "only the kernels read it")]
pub const ONE_CHANNEL_BLOCKS_PER_SM: u32 = 3;

/// The items in a tile, which is the unit in which large regions are shared out among the blocks.
pub const TILE_ITEMS: u32 = 4 * REGION_THREADS;

/// A region with at most this many items is read by one warp, in one round of loads.
pub const LEAST_WARP_ITEMS: u32 = 128;

/// That limit grows up to this one as the list gets long enough to keep every warp busy.
pub const MOST_WARP_ITEMS: u32 = 2048;
