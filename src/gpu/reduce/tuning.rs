//! The reduce traversal's tuned numbers.
//!
//! Times are microseconds a queued call of `nppiMinMax` on an H100, from `benchmark run --rival`.

/// Threads in a block. 16u C4 at 1920x1080: 7.8, and 8.6 with 256.
pub const THREADS: u32 = 512;

/// It caps a kernel at 64 registers. 8u C3 at 1920x1080: 5.2, and 6.3 with 3.
#[allow(dead_code, reason = "only the kernels read it")]
pub const LEAST_BLOCKS_PER_SM: u32 = 2;

/// The least that a thread starts to load before it uses any. 16u C4 at 1920x1080: 8.0, and 8.6
/// with 96. `nppiMinMaxIndx_32f_C1MR` on 320 MiB spills registers with 64, and takes 123.
pub const BYTES_IN_FLIGHT: u32 = 60;

/// Single pixels that a thread starts to load before it uses any.
pub const EDGE_PIXELS_IN_FLIGHT: u32 = 4;

/// The same for pixels that take one load. 16u C4 as a 16x65535 ROI: 8.2, and 8.8 with 4.
pub const LIGHT_PIXELS_IN_FLIGHT: u32 = 8;

/// Work for each thread of a grid that does not fill the GPU. On an H200, 8u C3 at 1920x1080:
/// 5.3, and 5.9 with 4.
pub const VECTORS_PER_THREAD: u64 = 2;

/// The same for single pixels. 8u C3 as a 3840x2160 ROI: 11.0, and 11.6 with 1.
pub const EDGE_PIXELS_PER_THREAD: u64 = 4;

/// One block takes an input that it can load in one round.
pub const LONE_BLOCK_LOADS_PER_THREAD: u64 = 4;

/// The least work for each thread of a wave. Waves cost 8u C1 at 16384x16384 (87.5 with 32, 86.9
/// with no waves) and help 16u C4 as a ROI of that size (676 against 686).
pub const WAVE_VECTORS_PER_THREAD: u64 = 64;

/// Rows up to this width that have edges are read pixel by pixel, since their bodies share
/// memory sectors with their edges. 16u C4 as a 16x65535 ROI: 8.2, and 11.8 with bodies.
pub const NARROW_PIXELS: usize = 32;

/// How many vectors an edge pixel counts for when blocks are shared out. It errs high, since
/// edges that end late hold up the whole call.
pub const EDGE_WEIGHT: u64 = 2;

/// From this many vectors a thread on, a few edges go ahead of the bodies rather than take blocks
/// from them.
pub const LONG_BODY_VECTORS_PER_THREAD: u64 = 32;
