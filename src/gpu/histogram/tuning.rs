//! The histograms' tuned numbers. Times are microseconds a queued call on an H100, on random pixels.

/// The shared memory for a block's counters, unless one copy of them takes more. At 8192x8192,
/// 8u C3 takes 75, and 82 with 96 KiB; 8u C4 takes 98, and 119 with 48 KiB.
pub const COUNTER_BYTES: u32 = 64 << 10;

/// A block counts at least this many values for each counter that it clears and sums. 16s C1 at
/// 1920x1080: 6.6, and 7.2 with 4.
pub const VALUES_PER_COUNTER: u64 = 16;

/// Even cells that narrow the search among uneven levels. Four tables must fit in 48 KiB.
#[allow(dead_code, reason = "only the kernels read it")]
pub const CELLS: u32 = 1024;

/// The most bins that the first block clears. More get a launch of their own.
pub const CLEARED_BY_ONE_BLOCK: u64 = 16 << 10;

/// Where uneven levels are too many for their counters to fit, L1 serves better as their cache.
/// 65,536 bins of 16u at 1920x1080: 133, and 158 with all shared memory.
pub const SEARCHED_COUNTER_BYTES: u32 = 32 << 10;
