//! Launches a reduction.

pub(super) mod params;
pub(super) mod plan;
pub(super) mod tuning;

use super::kernel::Block;
use super::params::VECTOR_BYTES;
use super::{Kernel, Launch, Stream, tag};
use crate::error::Result;
use crate::job::reduce::{Job, REDUCE_SCRATCH_BYTES};
use params::*;
use rnpp_catalog::Statistic;

/// Returns the greatest number of blocks whose posts fit in the scratch, at any alignment
/// of the scratch.
fn most_blocks(job: &Job) -> u32 {
    let is_quality = job.results.statistics[0] == Statistic::Quality;
    let post_bytes = if is_quality { QUALITY_POST_BYTES } else { POST_BYTES };
    ((REDUCE_SCRATCH_BYTES - VECTOR_BYTES) / post_bytes) as u32
}

impl Launch for Job {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let kernel = kernel.on(stream)?;
        let limits = plan::Limits {
            resident: kernel.resident_blocks(Block::of(tuning::THREADS)),
            most_blocks: most_blocks(self),
            least_threads: plan::LEAST_THREADS,
            least_vectors: 1,
        };
        let (cover, grid) = plan::fit(&self.sources, limits);
        let tiny = plan::tiny(&self.sources, self.results.channels);
        let (grid, tag) = (tiny.unwrap_or(grid), tag::fresh()?);
        let params = ReduceParams {
            is_tiny: tiny.is_some(),
            reading: Reading { cover, scalars: self.scalars, channel: self.first_channel as u32 },
            results: self.results,
            posts: self.scratch.next_multiple_of(VECTOR_BYTES),
            tag: [tag as u32, (tag >> 32) as u32],
        };
        // SAFETY: `plan::fit` keeps every load inside the sources, and launches no more blocks
        // than have room for a post in scratch. The job's memory is device memory by this
        // function's contract.
        unsafe { kernel.launch(stream, [grid.blocks, 1, 1], Block::of(grid.threads), &params) }
    }
}
