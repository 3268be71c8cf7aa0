//! Launches a reduction.

use super::counters::POOL;
use super::params::*;
use super::{Kernel, Stream, plan};
use crate::abi::Result;
use crate::ops::Job;

/// As many blocks as have a place in scratch, wherever it starts.
const MOST_BLOCKS: u32 = ((REDUCE_SCRATCH_BYTES - VECTOR_BYTES) / MAX_PARTIAL_BYTES) as u32;

/// Enqueues `job` on `stream`.
///
/// # Safety
/// The GPU can use the sources, the outputs and [`REDUCE_SCRATCH_BYTES`] at `scratch`, and `kernel`
/// is a reduction for their types.
pub unsafe fn reduce(stream: &Stream, kernel: &Kernel, job: &Job, scratch: usize) -> Result<()> {
    let kernel = kernel.on(stream)?;
    let (cover, blocks) = plan::cover(&job.sources, kernel.resident_blocks, MOST_BLOCKS);
    let (ending, counter) = if blocks == 1 {
        (Ending::Alone, 0)
    } else if stream.capturing {
        // Replays of a graph may overlap on any streams, so no counter would be theirs alone.
        (Ending::Deposit, 0)
    } else {
        POOL.counter(stream.id()?).map_or((Ending::Deposit, 0), |own| (Ending::LastBlock, own))
    };
    let partials = scratch.next_multiple_of(VECTOR_BYTES);
    let params = ReduceParams {
        cover,
        results: job.results,
        scalars: job.scalars,
        channel: job.first_channel as u32,
        partials,
        partial_count: blocks,
        ending,
        counter,
    };
    // SAFETY: the cover stays inside the sources, each block has a place in scratch, and the caller
    // vouches for the memory.
    unsafe { kernel.launch(stream, blocks, &params)? };
    if let Ending::Deposit = ending {
        let params = ReduceParams { cover: Cover::default(), ending: Ending::Collect, ..params };
        // SAFETY: as above; it reads only what the first launch wrote.
        unsafe { kernel.launch(stream, 1, &params)? };
    }
    Ok(())
}
