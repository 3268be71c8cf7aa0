//! Size queries.

use super::Call;
use super::check::{self, Pointer};
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, NppStatus, Result};
use crate::gpu::reduce::REDUCE_SCRATCH_BYTES;

/// Every reduction reports the same size for every input, so one buffer serves all.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[inline(never)]
pub unsafe fn signal_scratch_size(call: Call, length: RnppSize, size: *mut RnppSize) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { report_size(call, size, &|| check::length(length).and(Ok(REDUCE_SCRATCH_BYTES))) }
}

/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[inline(never)]
pub unsafe fn image_scratch_size(call: Call, roi: NppiSize, size: *mut RnppSize) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { report_size(call, size, &|| check::sides(roi).and(Ok(REDUCE_SCRATCH_BYTES))) }
}

/// The body of a size query. `bytes` checks the other arguments, and gives the answer.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[allow(clippy::useless_conversion, reason = "RnppSize is int in some ABIs")]
pub unsafe fn report_size(
    call: Call,
    size: *mut RnppSize,
    bytes: &dyn Fn() -> Result<usize>,
) -> NppStatus {
    call.guard(&mut || {
        Pointer::of_bytes("hpBufferSize", size).check_not_null()?;
        let bytes = bytes()?;
        let answer = RnppSize::try_from(bytes).map_err(|_| {
            Error::new(NppStatus::NPP_SIZE_ERROR, format_args!("an int cannot hold {bytes} bytes"))
        })?;
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { size.write_unaligned(answer) };
        Ok(())
    })
}
