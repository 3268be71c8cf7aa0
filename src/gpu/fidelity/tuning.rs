//! The tuning constants of the standard metrics. No other values have been timed. Most are
//! those of the kernels in `cuda/quality/`, which have the same shapes.

use crate::job::fidelity::{STRIP_COLUMNS, TAPS};

/// A scoring block has a thread for each column that its windows touch, which makes 128.
pub const SCORE_THREADS: u32 = STRIP_COLUMNS + TAPS - 1;

/// The scoring blocks that must fit on a multiprocessor. Four leave a thread 128 registers, so that
/// it does not spill.
#[allow(dead_code, reason = "only the kernels read it")]
pub const SCORE_BLOCKS: u32 = 4;

/// The most steps that a scoring block takes. Each band reads ten rows twice, which is then 2%.
pub const MOST_SCORE_STEPS: u32 = 64;

/// Starting a scoring block, and merging its sums, is taken to cost as much as this many steps.
pub const SCORE_START_STEPS: u32 = 1;

/// A halving block has a thread for each of this many columns of the second scale.
pub const HALVE_THREADS: u32 = 128;

/// The threads in a block that sums squared errors.
pub const ERROR_THREADS: u32 = 256;
