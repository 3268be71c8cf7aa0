//! The tuning constants of the statistics of regions. Times are in microseconds for one call on cold
//! data on an H200, from `benchmark run --rival`. An item is a chunk or an edge pixel (see
//! `cuda/regions/region.cuh`).

/// The threads in a block.
pub const REGION_THREADS: u32 = 256;

/// The launch bound, which caps a kernel at 128 registers.
#[allow(dead_code, reason = "only the kernels read it")]
pub const BLOCKS_PER_SM: u32 = 2;

/// The launch bound for one channel of integers, which caps a kernel at 80 registers. 100,000
/// regions of 16x16 8u take 165, and 192 with 2. With 4 it spills, and 8192x8192 takes 33 for 25.
#[allow(dead_code, reason = "only the kernels read it")]
pub const ONE_CHANNEL_BLOCKS_PER_SM: u32 = 3;

/// A thread keeps loads of at least this many bytes in flight. 8192x8192 8u C3 takes 59, and 66
/// with 48.
#[allow(dead_code, reason = "only the kernels read it")]
pub const INTEGER_BYTES_IN_FLIGHT: u32 = 60;

/// The same for floats. 8192x8192 C1 takes 74, and 78 with the integers' bytes and launch bound.
#[allow(dead_code, reason = "only the kernels read it")]
pub const FLOAT_BYTES_IN_FLIGHT: u32 = 120;

/// The items in a tile, which is the unit in which large regions are shared out among the blocks.
/// 1920x1080 8u takes 8.0, and 8.5 with half as many.
pub const TILE_ITEMS: u32 = 4 * REGION_THREADS;

/// A region with at most this many items is read by one warp, in one round of loads.
pub const LEAST_WARP_ITEMS: u32 = 128;

/// That limit grows up to this one as the list gets long enough to keep every warp busy.
pub const MOST_WARP_ITEMS: u32 = 2048;
