//! The tuning constants of the reductions. Times are in microseconds for one queued call of
//! `nppiMinMax` on an H100, from `benchmark run --rival`.

/// The threads in a block. 16u C4 at 1920x1080 takes 7.8, and 8.6 with 256.
pub const THREADS: u32 = 512;

/// The launch bound, which caps a kernel at 64 registers. 8u C3 at 1920x1080 takes 5.2, and 6.3
/// with 3.
#[allow(dead_code, reason = "only the kernels read it")]
pub const LEAST_BLOCKS_PER_SM: u32 = 2;

/// A thread issues loads for at least this many bytes before it uses any of them. 16u C4 at
/// 1920x1080 takes 8.0, and 8.6 with 96. With 64, `nppiMinMaxIndx_32f_C1MR` spills registers, and
/// takes 123 on 320 MiB.
pub const BYTES_IN_FLIGHT: u32 = 60;

/// A thread issues loads for this many edge pixels before it uses any of them.
pub const EDGE_PIXELS_IN_FLIGHT: u32 = 4;

/// The same number, for pixels that need only one load. 16u C4 as a 16x65535 ROI takes 8.2, and 8.8
/// with 4.
pub const LIGHT_PIXELS_IN_FLIGHT: u32 = 8;

/// The vectors that each thread loads when the grid is too small to fill the GPU. On an H200, 8u C3
/// at 1920x1080 takes 5.3, and 5.9 with 4.
pub const VECTORS_PER_THREAD: u64 = 2;

/// The edge pixels that each thread of such a grid loads. 8u C3 as a 3840x2160 ROI takes 11.0, and
/// 11.6 with 1.
pub const EDGE_PIXELS_PER_THREAD: u64 = 4;

/// A single block reduces the whole input if each of its threads then needs at most this many
/// loads.
pub const LONE_BLOCK_LOADS_PER_THREAD: u64 = 4;

/// A grid has several waves of blocks only if each thread still loads this many vectors. Waves slow
/// 8u C1 at 16384x16384 (87.5 with 32, against 86.9 with one wave), and speed up 16u C4 as a ROI of
/// that size (676 against 686).
pub const WAVE_VECTORS_PER_THREAD: u64 = 64;

/// Rows up to this width that have edges are read pixel by pixel, since their bodies share
/// memory sectors with their edges. 16u C4 as a 16x65535 ROI: 8.2, and 11.8 with bodies.
pub const NARROW_PIXELS: usize = 32;

/// When the blocks are divided between the bodies and the edges, an edge pixel counts as this many
/// vectors. The estimate is high on purpose, since edges that finish late delay the whole call.
pub const EDGE_WEIGHT: u64 = 2;

/// From this many vectors a thread on, a few edges go ahead of the bodies rather than take blocks
/// from them.
pub const LONG_BODY_VECTORS_PER_THREAD: u64 = 32;
