//! Size queries. Every reduction reports the same size for every input, so one buffer serves all.

use super::check::{self, Pointer};
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{NppStatus, Result, guard};
use crate::gpu::REDUCE_SCRATCH_BYTES;

/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[inline(never)]
pub unsafe fn signal_scratch_size(
    symbol: &str,
    length: RnppSize,
    size: *mut RnppSize,
) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { report(symbol, size, &|| check::length(length).map(drop)) }
}

/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[inline(never)]
pub unsafe fn image_scratch_size(symbol: &str, roi: NppiSize, size: *mut RnppSize) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { report(symbol, size, &|| check::sides(roi).map(drop)) }
}

unsafe fn report(
    symbol: &str,
    size: *mut RnppSize,
    check_extent: &dyn Fn() -> Result<()>,
) -> NppStatus {
    guard(symbol, &mut || {
        Pointer { name: "hpBufferSize", address: size as usize, alignment: 1 }.check_not_null()?;
        check_extent()?;
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { size.write_unaligned(REDUCE_SCRATCH_BYTES as RnppSize) };
        Ok(())
    })
}
