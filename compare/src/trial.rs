//! Runs one call on both libraries.

use crate::bind::bind;
use crate::call::Call;
use crate::loader::Npp;
use crate::memory::Memory;
use crate::region::{self, Region};
use crate::shapes::Context;
use crate::skip::{Result, Skip};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A call that both libraries have run. Each pair has NVIDIA's first, and rnpp's second.
pub struct Trial<'a> {
    pub call: &'a Call,
    memory: &'a dyn Memory,
    /// The regions as each library was given them.
    pub regions: [Vec<Region>; 2],
    /// The regions that are read, at addresses that still hold what they held before the call.
    pub inputs: Vec<Region>,
    pub statuses: [i32; 2],
    /// In nanoseconds.
    pub times: [Option<u64>; 2],
}

impl<'a> Trial<'a> {
    /// `nvidia` makes the call as it was given, and is run at most once. rnpp writes to copies of
    /// the outputs, so what neither library writes is equal too.
    ///
    /// # Safety
    /// The call keeps NPP's contract, and `rnpp` can access `memory`.
    pub unsafe fn run(
        call: &'a Call,
        context: &Context,
        memory: &'a mut dyn Memory,
        nvidia: &mut dyn FnMut() -> i32,
        rnpp: &Npp,
        is_rnpp_first: bool,
    ) -> Result<Trial<'a>> {
        let address = rnpp.address(call.symbol).ok_or(Skip::NoRnpp)?;
        let theirs = region::of(call)?;
        let (mut ours, mut inputs) = (theirs.clone(), theirs.clone());
        for block in region::blocks(&theirs) {
            memory.check(block.span.clone())?;
            let has =
                |quality: fn(&Region) -> bool| block.members.iter().any(|&at| quality(&theirs[at]));
            let is_written = has(Region::is_written);
            let copies =
                [(is_written, &mut ours), (is_written && has(Region::is_read), &mut inputs)];
            for (_, regions) in copies.into_iter().filter(|(is_needed, _)| *is_needed) {
                let (start, bytes) = (block.span.start, block.span.end - block.span.start);
                let copy = memory.allocate_like(start, bytes)?;
                // SAFETY: the block was checked, and the copy was allocated for it.
                unsafe { memory.copy(copy, start, bytes)? };
                block.move_to(copy, regions);
            }
        }
        inputs.retain(Region::is_read);
        let bound = bind(call, &ours, rnpp, context, memory)?;

        let (mut statuses, mut times) = ([0; 2], [None; 2]);
        memory.wait()?;
        let _turn = call.symbol.uses_the_gpu().then(Turn::take);
        for side in if is_rnpp_first { [1, 0] } else { [0, 1] } {
            times[side] = memory.time(&mut || {
                statuses[side] = match side {
                    0 => nvidia(),
                    // SAFETY: these are the caller's arguments, with other memory of the same shape.
                    _ => unsafe { call.symbol.invoke(address, &bound.values, context) },
                }
            })?;
        }
        Ok(Trial { call, memory, regions: [theirs, ours], inputs, statuses, times })
    }

    /// The pixels of a piece of one of this trial's regions.
    pub fn read(&self, region: &Region, piece: &region::Piece) -> Result<Vec<u8>> {
        // SAFETY: each region was checked or allocated, and the call has not returned yet.
        unsafe { region.read(self.memory, piece) }
    }
}

/// Lets one thread at a time run its calls, so that no other's work is timed with them. A thread
/// goes on without its turn after a while, since the holder may be waiting for it in the loader.
struct Turn;

static IS_TAKEN: Mutex<bool> = Mutex::new(false);
static RELEASED: Condvar = Condvar::new();

impl Turn {
    fn take() -> Option<Turn> {
        let (taken, patience) = (IS_TAKEN.lock().ok()?, Duration::from_secs(1));
        let (mut taken, _) = RELEASED.wait_timeout_while(taken, patience, |taken| *taken).ok()?;
        (!std::mem::replace(&mut *taken, true)).then(|| Turn)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        _ = IS_TAKEN.lock().map(|mut taken| *taken = false);
        RELEASED.notify_one();
    }
}
