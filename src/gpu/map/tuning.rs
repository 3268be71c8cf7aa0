//! The tuning constants of the elementwise kernels. Times are in microseconds for one queued call
//! on an H100.

/// The threads in a block. Each handles one pack of elements. Filling 256 MiB takes 82, and 159
/// with 128 threads. Adding two signals of 16 MiB takes 16.6, and 17.5 with two packs for each
/// thread.
pub const MAP_THREADS: u32 = 256;

/// A job of up to this many elements for each multiprocessor has a thread for each element. This
/// and the next four constants were measured on an H200, on warm data in a graph. `nppsMul_8u_Sfs` of
/// 10,000 elements takes 1.19, and 1.29 in packs, but of 100,000 elements 1.41 and 1.36.
pub const MOST_UNPACKED: usize = 512;

/// A row of up to this many packs for each multiprocessor has blocks of half the size.
/// `nppsDiv_16s_Sfs` of 400,000 elements then takes 1.75 instead of 1.83, but `nppsAddC_32f_I` of
/// 2^20 would take 2.43 instead of 2.25.
pub const MOST_HALF_BLOCK_PACKS: usize = 512;

/// Each pack has a thread of its own if that makes at most this many waves of blocks. At 1.9 waves
/// `nppsSqrt_64f` then takes 3.51, and 3.71 with a resident grid. At 2.8 waves `nppsAdd_32f` would
/// take 5.41 instead of 4.87.
pub const MOST_PLAIN_WAVES: u32 = 2;

/// A resident grid loops over buffers that together fill at most this percentage of L2. With 36 MB,
/// `nppsAdd_32f` then takes 4.87, and 6.24 with prefetching.
pub const MOST_CACHE_PERCENT: usize = 84;

/// In rows of up to this width that would have edges, a thread takes the same element of
/// [`STACKED_ROWS`] rows. `nppiMinEvery_32f_C1IR` of a 50x20000 ROI then takes 3.48 instead of 4.66.
pub const MOST_STACKED_WIDTH: usize = 64;
pub const STACKED_ROWS: u32 = 4;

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
