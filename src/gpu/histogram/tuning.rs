//! The tuning constants of the histograms. Times are in microseconds for one queued call on an
//! H100, on random pixels.

/// The shared memory for a block's counters, unless one copy of them takes more. At 8192x8192,
/// 8u C3 takes 75, and 82 with 96 KiB; 8u C4 takes 98, and 119 with 48 KiB.
pub const COUNTER_BYTES: u32 = 64 << 10;

/// A block counts at least this many values for each shared counter that it must clear and sum. 16s
/// C1 at 1920x1080 takes 6.6, and 7.2 with 4.
pub const VALUES_PER_COUNTER: u64 = 16;

/// The entries of an evenly spaced lookup table, which narrows the search among uneven levels. Four
/// such tables must fit in 48 KiB.
#[allow(dead_code, reason = "only the kernels read it")]
pub const CELLS: u32 = 1024;

/// The first block clears the output if it has at most this many bins. A larger output is cleared
/// by a separate launch.
pub const CLEARED_BY_ONE_BLOCK: u64 = 16 << 10;

/// The shared memory for counters when there are too many uneven levels for all the counters to
/// fit. The rest serves better as L1 cache for the levels: 65,536 bins of 16u at 1920x1080 take
/// 133, and 158 with all of the shared memory.
pub const SEARCHED_COUNTER_BYTES: u32 = 32 << 10;
