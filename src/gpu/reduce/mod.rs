//! Launches a reduction.

pub(super) mod params;
pub(super) mod plan;
pub(super) mod tuning;

use super::kernel::Block;
use super::params::VECTOR_BYTES;
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::reduce::{Job, REDUCE_SCRATCH_BYTES};
use params::*;
use rnpp_catalog::Statistic;

const BLOCK: Block = Block::of(tuning::THREADS);

/// Returns the greatest number of blocks whose partial results fit in the scratch, at any alignment
/// of the scratch.
fn most_blocks(job: &Job) -> u32 {
    let is_quality = job.results.statistics[0] == Statistic::Quality;
    let partial_bytes = if is_quality { QUALITY_PARTIAL_BYTES } else { MAX_PARTIAL_BYTES };
    ((REDUCE_SCRATCH_BYTES - VECTOR_BYTES) / partial_bytes) as u32
}

impl Launch for Job {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let kernel = kernel.on(stream)?;
        let (cover, blocks) =
            plan::cover(&self.sources, kernel.resident_blocks(BLOCK), most_blocks(self));
        let (ending, counter) = if blocks == 1 {
            (Ending::Alone, 0)
        } else {
            stream.counter()?.map_or((Ending::Deposit, 0), |own| (Ending::LastBlock, own))
        };
        let partials = self.scratch.next_multiple_of(VECTOR_BYTES);
        let params = ReduceParams {
            reading: Reading { cover, scalars: self.scalars, channel: self.first_channel as u32 },
            results: self.results,
            partials,
            partial_count: blocks,
            ending,
            counter,
        };
        // SAFETY: `plan::cover` keeps every load inside the sources, and launches no more blocks
        // than have a slot in scratch. The job's memory is device memory by this function's
        // contract.
        unsafe { kernel.launch(stream, [blocks, 1, 1], BLOCK, &params)? };
        if let Ending::Deposit = ending {
            let params =
                ReduceParams { reading: Reading::default(), ending: Ending::Collect, ..params };
            // SAFETY: the memory is the same as above. This launch only merges the partial results
            // that the first one wrote, and writes the outputs.
            unsafe { kernel.launch(stream, [1; 3], BLOCK, &params)? };
        }
        Ok(())
    }
}
