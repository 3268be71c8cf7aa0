//! Launches MSE and PSNR on a batch.

use super::params::{Batch, ErrorParams, Handover};
use super::tuning::{ERROR_THREADS, LEAST_ERROR_BLOCKS};
use crate::error::Result;
use crate::gpu::kernel::Block;
use crate::gpu::{Stream, kernels};
use crate::job::quality::Job;
use crate::job::quality::scratch::most_error_blocks;

/// # Safety
/// As for [`crate::gpu::Launch::launch`].
pub unsafe fn run(stream: &Stream, job: &Job) -> Result<()> {
    let (batch, block) = (Batch::of(job), Block::of(ERROR_THREADS));
    let kernel =
        if batch.channels == 1 { &kernels::rnpp_errors_c1 } else { &kernels::rnpp_errors_c3 };
    let kernel = kernel.on(stream)?;
    let share = kernel.resident_blocks(block) / batch.count;
    let most = most_error_blocks(job.roi) as u32;
    let blocks = if most < LEAST_ERROR_BLOCKS { 1 } else { share.clamp(1, most) };
    let (handover, counter) = if blocks == 1 {
        (Handover::Direct, 0)
    } else {
        stream.counter()?.map_or((Handover::ToNextLaunch, 0), |own| (Handover::ToLastBlock, own))
    };
    let params = ErrorParams { batch, blocks, handover, counter };
    // SAFETY: `blocks` is capped so that each block that has pixels has a slot in its pair's
    // scratch. The job's memory is device memory by this function's contract.
    unsafe { kernel.launch(stream, batch.grid(blocks), block, &params)? };
    if handover == Handover::ToNextLaunch {
        let params = ErrorParams { handover: Handover::FromScratch, ..params };
        // SAFETY: the memory is the same as above. This launch only merges the partial sums that
        // the first one wrote, and writes the scores.
        unsafe { kernel.launch(stream, [1; 3], block, &params)? };
    }
    Ok(())
}
