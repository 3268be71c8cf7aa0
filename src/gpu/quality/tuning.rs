//! The tuning constants of the quality metrics. Times are in microseconds for one queued call on an
//! H100.

use crate::job::quality::{STRIP_COLUMNS, TAPS};

/// A scoring block has a thread for each column that its windows touch, which makes 128.
/// WMSSSIM C1 at 1920x1080 and 8192x8192: 43.6 and 663, against 48.3 and 676 with 256.
pub const SCORE_THREADS: u32 = STRIP_COLUMNS + TAPS - 1;

/// The most steps that a scoring block takes. WMSSSIM C1 at 8192x8192, with 256 threads: 676, and
/// 694 with 16.
pub const MOST_SCORE_STEPS: u32 = 64;

/// MS-SSIM* filters sources of more pixels than this in floats. That moves a score by less the more
/// windows it averages: on smooth JPEGs, by up to 1.4e-4 at 512x512 and 3.2e-5 at 2048x2048.
/// At 8192x8192 the exact filter takes about 150 more.
pub const MOST_EXACT_PIXELS: usize = 4096 * 4096;

/// Once a scale of WMSSSIM has at most this many samples in the whole batch, one kernel computes all
/// further scales from it, and one launch scores them all. In a graph, C3 at 1280x720 takes 43.2,
/// and 49.7 with 4 << 20.
pub const MOST_JOINT_SAMPLES: u64 = 1 << 20;

/// A halving block has a thread for each of this many columns of the next scale.
pub const HALVE_THREADS: u32 = 128;

pub const LOW_PASS_THREADS: u32 = 128;

/// The most rows that a warp of the low-pass filter writes. MSSSIM at 8192x8192: 884, and 898 with 128.
pub const MOST_LOW_PASS_ROWS: u32 = 48;

/// The low-pass filter prefetches this many rows ahead of its loads.
#[allow(dead_code, reason = "only the kernels read it")]
pub const LOW_PASS_ROWS_AHEAD: u32 = 6;

/// The threads in a block that downsamples. Each loads one word of every source row that the block
/// averages.
pub const SHRINK_THREADS: u32 = 256;

/// A shrinking block takes further rows of results until it has read this many rows of a source.
/// SSIM C3 at 1920x1080: 22.9, and 24.7 with one row of results.
pub const SHRINK_SOURCE_ROWS: u32 = 32;

pub const ERROR_THREADS: u32 = 256;

/// A pair that could use fewer blocks than this gets one, which needs no merge. PSNR C1 of two
/// 80x80 pairs, in a graph: 2.7, and 4.1 with two blocks each.
pub const LEAST_ERROR_BLOCKS: u32 = 3;
