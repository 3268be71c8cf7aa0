//! The tuning constants of the elementwise kernels. Times are in microseconds for one queued call
//! on an H100.

/// The threads in a block. Each handles one pack of elements. Filling 256 MiB takes 82, and 159
/// with 128 threads. Adding two signals of 16 MiB takes 16.6, and 17.5 with two packs for each
/// thread.
pub const MAP_THREADS: u32 = 256;

/// A block prefetches the data of the block that comes this many after it. With 1,280 threads on a
/// multiprocessor, copying 256 MiB takes 176, and 188 without prefetching. Adding two such signals
/// takes 260, and 281 with a distance of 1,024.
#[allow(dead_code, reason = "only the kernels read it")]
pub const BLOCKS_AHEAD: u32 = 256;

/// In an image of one row, the body starts at a multiple of this many packs, so that warps write
/// whole cache lines.
pub const LONE_ROW_ALIGNMENT: usize = 8;

/// The threads in a block of the running sum. 2^26 elements take 188.8, against 189.4 with 512 and
/// 214 with 1,024.
pub const SCAN_THREADS: u32 = 256;

/// The running sum prefetches this many tiles ahead. 2^28 elements take 737, and 776 without
/// prefetching.
#[allow(dead_code, reason = "only the kernels read it")]
pub const TILES_AHEAD: u32 = 128;

/// The vectors that each thread loads from a tile. 2^28 elements take 737, against 750 with 4 and
/// 738 with 16.
pub const SCAN_VECTORS: u32 = 8;
