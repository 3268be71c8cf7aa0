//! The tuning constants of integral images and of `nppiRectStdDev`. Times are in microseconds for
//! one call in a graph on an H100, on data that is in the L2 cache.

/// Up to these sizes an integral is one launch, in which each band sums the columns above it. The
/// 32s integral of 128x128 then takes 3.2 instead of 3.7, but that of 256x256 5.6 instead of 4.2.
pub const MOST_DIRECT_ROWS: u32 = 160;
pub const MOST_DIRECT_PIXELS: u64 = 48 << 10;

/// An image that is at least this many times as wide as it is high is integrated in strips. The 32s
/// integral of 4096x256 then takes 11.9 instead of 18.8, but that of 4096x512 21.4 instead of 20.2.
pub const FLAT_RATIO: u32 = 8;

/// A higher image has enough bands to fill the GPU: 16384x1024 takes 83 in bands and 111 in strips.
pub const MOST_FLAT_ROWS: u32 = 500;

/// The threads in a block that integrates strips. Its warps are independent.
pub const STRIP_THREADS: u32 = 128;

/// The threads in a block of `nppiRectStdDev`.
pub const DEVIATION_THREADS: u32 = 128;

/// The least width of such a block, which spreads a narrow image over more multiprocessors.
pub const LEAST_DEVIATION_COLUMNS: u32 = 8;

/// The results in a chain. A thread loads all its corners before it uses any.
pub const CHAIN_LENGTH: u32 = 4;

/// A smaller output has a thread for each pixel. The 32s form at 256x256 then takes 1.67 instead of
/// 1.71, but at 512x512 2.57 instead of 2.37.
pub const LEAST_CHAINED_PIXELS: u64 = 1 << 18;
