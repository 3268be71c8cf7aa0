//! Makes the tags by which a kernel tells what its own blocks wrote to scratch from what was there
//! before.

use crate::error::Result;
use crate::heap;
use once_cell::race::OnceBox;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Returns a new pseudo-random number. The sequence is SplitMix64's, and starts at a random place,
/// since scratch may have been used by another process or by another copy of this library.
pub fn fresh() -> Result<u64> {
    static STATE: OnceBox<AtomicU64> = OnceBox::new();
    let seed = || heap::boxed(AtomicU64::new(RandomState::new().hash_one(())));
    let state = STATE.get_or_try_init(seed)?.fetch_add(0x9e37_79b9_7f4a_7c15, Relaxed);
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    Ok(mixed ^ mixed >> 31)
}
