//! Launches an elementwise function, or the running sum.

mod params;
mod plan;
pub mod running_sum;
mod tuning;

pub use params::{MOST_OPERANDS, MOST_TARGETS, Settings};

use super::kernel::Block;
use super::{Kernel, Stream};
use crate::abi::Result;
use crate::ops::map::Job;

/// Enqueues `job` on `stream`.
///
/// # Safety
/// The GPU can use the job's planes, and `kernel` is an elementwise one for their types.
pub unsafe fn map(stream: &Stream, kernel: &Kernel, job: &Job) -> Result<()> {
    let (params, blocks) = plan::plan(job);
    // SAFETY: the cover stays inside the planes, and the caller vouches for them.
    unsafe {
        kernel.on(stream)?.launch(stream, [blocks, 1, 1], Block::of(tuning::MAP_THREADS), &params)
    }
}
