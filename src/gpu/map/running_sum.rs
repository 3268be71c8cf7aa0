//! Launches the running sum.

use super::params::{POST_BYTES, RunningSumParams};
use super::tuning::{SCAN_THREADS, SCAN_VECTORS};
use crate::error::Result;
use crate::gpu::Launch;
use crate::gpu::kernel::Block;
use crate::gpu::params::VECTOR_BYTES;
use crate::gpu::{Stream, kernels};
use crate::heap;
use crate::job::map::RunningSumJob;
use once_cell::race::OnceBox;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const ELEMENT_BYTES: usize = size_of::<i32>();
const VECTOR: usize = VECTOR_BYTES / ELEMENT_BYTES;
const TILE: usize = (SCAN_THREADS * SCAN_VECTORS) as usize * VECTOR;

/// Enough for `length` elements, wherever they and the scratch start.
pub fn scratch_bytes(length: usize) -> usize {
    (length / TILE + 3) * POST_BYTES
}

/// A tag that looks random, so that no earlier call and no data in the scratch has it.
fn fresh_tag() -> Result<[u64; 2]> {
    static KEY: OnceBox<RandomState> = OnceBox::new();
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let key = KEY.get_or_try_init(|| heap::boxed(RandomState::new()))?;
    let call = CALLS.fetch_add(1, Relaxed);
    Ok([0u8, 1].map(|half| key.hash_one((call, half)) | 1 << 63))
}

impl Launch for RunningSumJob {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        let (source, target, length) = (self.source.origin, self.target.origin, self.source.length);
        let lead = target % VECTOR_BYTES;
        let end = lead / ELEMENT_BYTES + length;
        let params = RunningSumParams {
            source: source.wrapping_sub(lead),
            target: target - lead,
            start: (lead / ELEMENT_BYTES) as u64,
            end: end as u64,
            posts: self.scratch.next_multiple_of(POST_BYTES),
            tiles: end.div_ceil(TILE) as u32,
            tag: fresh_tag()?,
        };
        let launch = |kernel: &crate::gpu::Kernel, blocks| {
            // SAFETY: both kernels take these parameters, and the caller vouches for the memory.
            unsafe {
                kernel.on(stream)?.launch(stream, [blocks, 1, 1], Block::of(SCAN_THREADS), &params)
            }
        };
        // Every replay of a graph has the same tag, so each must wipe the posts of the one before.
        if stream.capturing && params.tiles > 1 {
            launch(&kernels::rnpp_RunningSumReset, params.tiles.div_ceil(SCAN_THREADS))?;
        }
        launch(&kernels::rnpp_RunningSum, params.tiles)
    }
}
