//! `nppsMalloc` and `nppsFree`. The libraries agree if both allocate, or both fail to.
//!
//! Freeing waits for every stream, which an allocation does not. So rnpp's block is kept until the
//! program's next `nppsFree`, which waits anyway.

use crate::driver::{Attribute, Driver};
use crate::intercept::{Entered, enter};
use crate::judge::Verdict;
use crate::session::Outcome;
use crate::skip::{Result, Skip};
use crate::symbol::Symbol;
use serde_json::json;
use std::mem::{take, transmute};
use std::sync::Mutex;

/// The most that is kept, where a block counts as at least [`LEAST_BYTES`].
const KEPT_BYTES: u64 = 256 << 20;
const LEAST_BYTES: u64 = 64 << 10;

struct Kept {
    address: u64,
    bytes: u64,
    /// It tells whether a reset of the device has freed the block already.
    buffer_id: Option<u64>,
}

static KEPT: Mutex<Vec<Kept>> = Mutex::new(Vec::new());

fn buffer_id(address: u64) -> Option<u64> {
    Driver::get().ok()?.attribute(Attribute::BufferId, address)
}

fn outcome(verdict: Verdict) -> Result<Outcome> {
    Ok(Outcome { verdict, worst: 0.0, nanoseconds: None, headings: Vec::new() })
}

/// # Safety
/// The symbol at `index` is an allocator of elements that have `element_bytes`.
pub unsafe fn allocate(index: usize, length: u64, element_bytes: u64) -> u64 {
    let symbol = Symbol(index);
    // SAFETY: an allocator has this type. Where a length is an `int`, it reads the low half.
    let call = |address| unsafe { transmute::<usize, extern "C" fn(u64) -> u64>(address) }(length);
    enter(symbol, 0, call, |Entered { session, rnpp, number, .. }, nvidia| {
        let length =
            if session.abi().has_int_lengths() { length as i32 as i64 } else { length as i64 };
        let bytes = (length.max(0) as u64).saturating_mul(element_bytes).max(LEAST_BYTES);
        let (theirs, kept) = (nvidia(), || KEPT.lock().or(Err(Skip::Panic)));
        if kept()?.iter().map(|it| it.bytes).fold(bytes, u64::saturating_add) > KEPT_BYTES {
            return Err(Skip::ManyAllocations);
        }
        let address = call(rnpp.address(symbol).ok_or(Skip::NoRnpp)?);
        let block = (address != 0).then(|| Kept { address, bytes, buffer_id: buffer_id(address) });
        kept()?.extend(block);
        match (theirs, address) {
            (0, 0) | (1.., 1..) => outcome(Verdict::Identical),
            // There may have been room for one block only.
            (_, 0) if length > 0 => Err(Skip::OutOfMemory),
            _ => {
                let [npp, rnpp] = [theirs, address].map(|it| format!("{it:#x}"));
                let difference = json!({
                    "call": number, "arguments": [format!("nSize = {length}")], "element": "result",
                    "npp": npp, "rnpp": rnpp, "differing_values": 1, "headings": [],
                });
                if session.may_describe(symbol) {
                    session.add_difference(symbol, &difference);
                }
                outcome(Verdict::Different)
            }
        }
    })
}

/// # Safety
/// The address is null, or is the program's to free.
pub unsafe fn free(address: u64) {
    let symbol = Symbol::named("nppsFree").expect("the table has it");
    // SAFETY: `nppsFree` has this type.
    let free = |function, block| unsafe { transmute::<usize, extern "C" fn(u64)>(function) }(block);
    enter(
        symbol,
        (),
        |function| free(function, address),
        |entered, nvidia| {
            nvidia();
            let function = entered.rnpp.address(symbol).ok_or(Skip::NoRnpp)?;
            let blocks =
                if address == 0 { vec![] } else { take(&mut *KEPT.lock().or(Err(Skip::Panic))?) };
            let live = blocks.iter().filter(|it| buffer_id(it.address) == it.buffer_id);
            live.map(|it| it.address).chain([0]).for_each(|block| free(function, block));
            outcome(Verdict::Identical)
        },
    )
}
