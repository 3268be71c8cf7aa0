//! Launches a radial profile.

mod params;

use super::kernel::Block;
use super::{Launch, Stream, kernels};
use crate::error::Result;
use crate::job::profile::Job;
use params::{MOST_BLOCK_RINGS, PROFILE_THREADS, ProfileParams};

const WARP: u32 = 32;

/// On an H100, the circular profile of 1920x1080 takes 7.1 microseconds with 2 rings in a block and
/// 10.4 with 8. That of 4096x4096 takes 47.4 with 2 and 35.9 with 4.
const LEAST_BLOCK_RINGS: u32 = 2;

impl Launch for Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        let Job { source, ellipse, filled, rings, ring_count } = *self;
        if ring_count == 0 {
            return Ok(());
        }
        let kernel = kernels::rnpp_RadialProfile.on(stream)?;
        // The rows that the outermost ring can cross. The cast saturates, and makes 0 of NaN.
        let rows =
            ((2.0 * ring_count as f32 * ellipse.tall) as u32).min(source.height as u32).max(1);
        // A block takes as few rings as still keep its threads busy and the grid within one wave.
        let by_grid = ring_count / kernel.resident_blocks(Block::of(PROFILE_THREADS));
        let ring_bits =
            by_grid.max(PROFILE_THREADS / rows).clamp(LEAST_BLOCK_RINGS, MOST_BLOCK_RINGS).ilog2();
        let block =
            Block::of((rows.min(PROFILE_THREADS >> ring_bits) << ring_bits).next_multiple_of(WARP));
        let params =
            ProfileParams { source: source.into(), ellipse, filled, rings, ring_count, ring_bits };
        let grid = [ring_count.div_ceil(1 << ring_bits), 1, 1];
        // SAFETY: the kernel stays inside the source and the output, which are device memory by
        // this function's contract.
        unsafe { kernel.launch(stream, grid, block, &params) }
    }
}
