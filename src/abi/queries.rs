//! The size queries, which report how much scratch a function needs.

use super::arguments::Arguments;
use super::call::{Call, Entry};
use super::checks;
use super::guard::guard;
use super::kinds::{fidelity, find, histogram, matching, quality, regions};
use super::status::NppStatus;
use crate::error::{Error, Fault, Result};
use crate::gpu;
use crate::job::reduce::REDUCE_SCRATCH_BYTES;
use crate::job::{self, Signal};
use crate::types::RnppSize;
use rnpp_catalog::{Query, Role};

impl Entry for Query {
    #[inline(never)]
    #[allow(clippy::useless_conversion, reason = "RnppSize is int in some ABIs")]
    unsafe fn call(&self, call: &Call, arguments: &Arguments) -> NppStatus {
        guard(call.symbol, &mut || {
            let place = arguments.get(Role::ScratchSize).pointer().check()?;
            let bytes = bytes(*self, arguments)?;
            let answer = RnppSize::try_from(bytes).map_err(|_| {
                Error::new(Fault::Size, format_args!("an int cannot hold {bytes} bytes"))
            })?;
            // SAFETY: `place` is not null, so by NPP's contract it points to an `RnppSize` in host
            // memory.
            unsafe { (place as *mut RnppSize).write_unaligned(answer) };
            Ok(())
        })
    }
}

/// Checks a query's arguments, and returns the size in bytes.
///
/// Every reduction reports the same size for every input. Histograms and template matching use no
/// scratch but report that size too, because programs reuse their buffers for reductions.
fn bytes(query: Query, arguments: &Arguments) -> Result<usize> {
    let roi = || arguments.get(Role::Roi).size();
    match query {
        Query::Shared => match arguments.find(Role::Length) {
            Some(length) => length.length().and(Ok(REDUCE_SCRATCH_BYTES)),
            None => checks::sides(roi()).and(Ok(REDUCE_SCRATCH_BYTES)),
        },
        Query::SharedUnlessEmpty => histogram::nonempty(roi()).and(Ok(REDUCE_SCRATCH_BYTES)),
        Query::AdvancedMatching(border) => {
            matching::check_query(border, arguments).and(Ok(REDUCE_SCRATCH_BYTES))
        }
        Query::RunningSum => {
            let signal = Signal::new(0, size_of::<i32>(), arguments.get(Role::Length).length()?)?;
            Ok(gpu::map::running_sum::scratch_bytes(signal.length))
        }
        Query::OfQuality(measure) => {
            Ok(job::quality::scratch::bytes(measure, quality::addressable(measure, roi())?))
        }
        Query::OfRegions(row) => regions::scratch_bytes(row, arguments),
        Query::OfFind => find::scratch_bytes(arguments),
        Query::OfFidelity(row) => fidelity::scratch_bytes(row, arguments),
    }
}
