//! Every tuned number. Times are microseconds a queued call on an H100.

/// Threads in a block, each with one pack. Filling 256 MiB: 82, and 159 with 128. Adding two
/// signals of 16 MiB: 16.6, and 17.5 with two packs a thread.
pub const MAP_THREADS: u32 = 256;

/// How many blocks ahead a signal is prefetched. Copying 256 MiB with 1,280 threads on a
/// multiprocessor: 176, and 188 with none. Adding two such signals: 260, and 281 with 1,024.
#[allow(dead_code, reason = "only the kernels read it")]
pub const BLOCKS_AHEAD: u32 = 256;

/// A lone row's body starts at a multiple of this many packs, so that warps write whole lines.
pub const LONE_ROW_ALIGNMENT: usize = 8;

/// Threads in a block of the running sum. 2^26 elements: 188.8, 189.4 with 512, and 214 with 1,024.
pub const SCAN_THREADS: u32 = 256;

/// How many tiles ahead it prefetches. 2^28 elements: 737, and 776 with none.
#[allow(dead_code, reason = "only the kernels read it")]
pub const TILES_AHEAD: u32 = 128;

/// Vectors for each thread of a tile. 2^28 elements: 737, 750 with 4, and 738 with 16.
pub const SCAN_VECTORS: u32 = 8;
