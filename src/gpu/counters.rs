//! Assigns each stream one of the atomic counters with which the blocks of a kernel synchronise.
//!
//! Every module has [`COUNTERS`] counters in each context, and a kernel resets its counter to zero
//! before it ends. The kernels of one stream run one after another, so they can all use the same
//! counter. A counter is never reassigned, because there is no way to learn when the last kernel of
//! a destroyed stream has ended.

use super::params::COUNTERS;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The number of slots that a lookup probes before it gives up, which bounds its cost when the pool
/// is full.
const PROBES: usize = 32;

/// An open-addressing hash table with a slot for each counter. A slot holds the id of the stream
/// that owns the counter plus one, or 0 if the counter is free.
pub struct Pool([AtomicU64; COUNTERS]);

pub static POOL: Pool = Pool::new();

impl Pool {
    const fn new() -> Pool {
        Pool([const { AtomicU64::new(0) }; COUNTERS])
    }

    /// Returns the index of this stream's counter, and claims a free one at the stream's first
    /// call. Returns `None` if all of the probed slots belong to other streams.
    pub fn counter(&self, stream_id: u64) -> Option<u32> {
        let key = stream_id.checked_add(1)?;
        let home = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        let claim = |owner: &AtomicU64| match owner.load(Relaxed) {
            0 => owner.compare_exchange(0, key, Relaxed, Relaxed).err().unwrap_or(key),
            taken => taken,
        };
        let mut places = (home..home + PROBES).map(|place| place % COUNTERS);
        places.find(|&place| claim(&self.0[place]) == key).map(|place| place as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn streams_keep_their_own_counters_until_the_pool_is_full() {
        let pool = Pool::new();
        let ask = || (0..3 * COUNTERS as u64).map(|id| pool.counter(id)).collect::<Vec<_>>();
        let first = ask();
        assert_eq!(first, ask());
        assert!(first[..COUNTERS / 2].iter().all(Option::is_some));
        assert_eq!(first.last(), Some(&None));
        let given: Vec<_> = first.into_iter().flatten().collect();
        assert_eq!(given.len(), given.iter().collect::<HashSet<_>>().len());
    }
}
