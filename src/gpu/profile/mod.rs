//! Launches a radial profile.

mod params;

use super::kernel::Block;
use super::{Launch, Stream, kernels};
use crate::error::Result;
use crate::job::profile::Job;
use params::{BLOCK_RINGS, PROFILE_THREADS, ProfileParams};

impl Launch for Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        let Job { source, ellipse, filled, rings, ring_count } = *self;
        if ring_count == 0 {
            return Ok(());
        }
        let params = ProfileParams { source: source.into(), ellipse, filled, rings, ring_count };
        let (grid, block) = ([ring_count.div_ceil(BLOCK_RINGS), 1, 1], Block::of(PROFILE_THREADS));
        // SAFETY: the kernel stays inside the source and the output, which are device memory by
        // this function's contract.
        unsafe { kernels::rnpp_RadialProfile.on(stream)?.launch(stream, grid, block, &params) }
    }
}
