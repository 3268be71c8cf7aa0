//! The histograms' tuned numbers.

/// The shared memory for a block's counters, unless one copy of them takes more.
pub const COUNTER_BYTES: u32 = 96 << 10;

/// A block counts at least this many values for each counter that it clears and sums.
pub const VALUES_PER_COUNTER: u64 = 4;

/// Even cells that narrow the search among uneven levels.
#[allow(dead_code, reason = "only the kernels read it")]
pub const CELLS: u32 = 1024;

/// The most bins that the first block clears. More get a launch of their own.
pub const CLEARED_BY_ONE_BLOCK: u64 = 16 << 10;
