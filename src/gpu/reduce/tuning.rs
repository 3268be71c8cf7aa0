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
#[allow(dead_code, reason = "only the kernels read it")]
pub const EDGE_PIXELS_IN_FLIGHT: u32 = 4;

/// The same number, for pixels that need only one load. 16u C4 as a 16x65535 ROI takes 8.2, and 8.8
/// with 4.
#[allow(dead_code, reason = "only the kernels read it")]
pub const LIGHT_PIXELS_IN_FLIGHT: u32 = 8;

/// How often the last block looks for the post of a block that shows no sign of running, before it
/// computes the result by itself. That takes about a millisecond, and no correct program gets there.
#[allow(dead_code, reason = "only the kernels read it")]
pub const MOST_POLLS: u32 = 4096;
