//! Launches the running sum, a single-pass prefix sum with decoupled look-back. Each tile publishes
//! its sum in a descriptor in scratch, which the code calls a post.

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

/// Returns the bytes of scratch for `length` elements, at any alignment of the signal and of the
/// scratch.
pub fn scratch_bytes(length: usize) -> usize {
    (length / TILE + 3) * POST_BYTES
}

/// Returns a new pseudo-random tag, which distinguishes this call's tile descriptors from those of
/// earlier calls and from any other data that is left in the scratch.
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
            // SAFETY: both kernels take `RunningSumParams`. By this function's contract, the
            // signals and the scratch are device memory, and the scratch has room for every tile's
            // descriptor.
            unsafe {
                kernel.on(stream)?.launch(stream, [blocks, 1, 1], Block::of(SCAN_THREADS), &params)
            }
        };
        if end <= SCAN_THREADS as usize * VECTOR {
            return launch(&kernels::rnpp_RunningSumShort, 1);
        }
        // Every replay of a graph uses the same tag, so it must first clear the descriptors that
        // the previous replay left.
        if stream.capturing && params.tiles > 1 {
            launch(&kernels::rnpp_RunningSumReset, params.tiles.div_ceil(SCAN_THREADS))?;
        }
        launch(&kernels::rnpp_RunningSum, params.tiles)
    }
}
