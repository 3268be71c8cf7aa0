//! Launches a radial profile.

mod params;

use super::kernel::Block;
use super::{Stream, kernels};
use crate::abi::Result;
use params::{BLOCK_RINGS, PROFILE_THREADS};
pub use params::{Ellipse, ProfileParams};

/// # Safety
/// The GPU can use the source and the output.
pub unsafe fn profile(stream: &Stream, params: &ProfileParams) -> Result<()> {
    let (grid, block) =
        ([params.ring_count.div_ceil(BLOCK_RINGS), 1, 1], Block::of(PROFILE_THREADS));
    // SAFETY: the kernel stays inside both, and the caller vouches for them.
    unsafe { kernels::rnpp_RadialProfile.on(stream)?.launch(stream, grid, block, params) }
}
