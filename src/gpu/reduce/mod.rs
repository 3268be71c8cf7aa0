//! Launches a reduction.

pub(super) mod params;
pub(super) mod plan;
pub(super) mod tuning;

use super::kernel::Block;
use super::params::VECTOR_BYTES;
use super::{Kernel, Stream};
use crate::abi::Result;
use crate::ops::reduce::Job;
pub use params::REDUCE_SCRATCH_BYTES;
use params::*;
use rnpp_catalog::Statistic;

const BLOCK: Block = Block::of(tuning::THREADS);

/// As many blocks as have a place in scratch, wherever it starts.
fn most_blocks(job: &Job) -> u32 {
    let is_quality = job.results.statistics[0] == Statistic::Quality;
    let partial_bytes = if is_quality { QUALITY_PARTIAL_BYTES } else { MAX_PARTIAL_BYTES };
    ((REDUCE_SCRATCH_BYTES - VECTOR_BYTES) / partial_bytes) as u32
}

/// Enqueues `job` on `stream`.
///
/// # Safety
/// The GPU can use the sources, the outputs and [`REDUCE_SCRATCH_BYTES`] at `scratch`, and `kernel`
/// is a reduction for their types.
pub unsafe fn reduce(stream: &Stream, kernel: &Kernel, job: &Job, scratch: usize) -> Result<()> {
    let kernel = kernel.on(stream)?;
    let (cover, blocks) =
        plan::cover(&job.sources, kernel.resident_blocks(BLOCK), most_blocks(job));
    let (ending, counter) = if blocks == 1 {
        (Ending::Alone, 0)
    } else {
        stream.counter()?.map_or((Ending::Deposit, 0), |own| (Ending::LastBlock, own))
    };
    let partials = scratch.next_multiple_of(VECTOR_BYTES);
    let params = ReduceParams {
        reading: Reading { cover, scalars: job.scalars, channel: job.first_channel as u32 },
        results: job.results,
        partials,
        partial_count: blocks,
        ending,
        counter,
    };
    // SAFETY: the cover stays inside the sources, each block has a place in scratch, and the caller
    // vouches for the memory.
    unsafe { kernel.launch(stream, [blocks, 1, 1], BLOCK, &params)? };
    if let Ending::Deposit = ending {
        let params =
            ReduceParams { reading: Reading::default(), ending: Ending::Collect, ..params };
        // SAFETY: as above; it reads only what the first launch wrote.
        unsafe { kernel.launch(stream, [1; 3], BLOCK, &params)? };
    }
    Ok(())
}
