//! `nppsIntegral_32s` and its size query.

use crate::abi::types::{Npp8u, Npp32s, RnppSize};
use crate::abi::{Error, NppStatus, Result};
use crate::ops::check::{self, Pointer};
use crate::ops::scratch::report_size;
use crate::ops::{Call, On, Plane};
use crate::{gpu, host};

/// A length that is not negative, of elements at `origin` that can be addressed.
fn addressable(origin: usize, length: RnppSize) -> Result<usize> {
    let length = check::length(length)?;
    Plane { origin, step: 0, pixel_bytes: size_of::<Npp32s>() }.addressable(length, 1)?;
    Ok(length)
}

/// # Safety
/// The arguments keep NPP's contract.
pub unsafe fn running_sum(
    call: Call,
    source: *const Npp32s,
    target: *mut Npp32s,
    length: RnppSize,
    scratch: *mut Npp8u,
) -> NppStatus {
    call.guard(&mut || {
        let pointers = [
            Pointer::new("pSrc", source),
            Pointer::new("pDst", target),
            Pointer::new("pDeviceBuffer", scratch),
        ];
        pointers.iter().try_for_each(Pointer::check_not_null)?;
        let length =
            addressable(source as usize, length).and(addressable(target as usize, length))?;
        if length == 0 {
            return Err(Error::new(NppStatus::NPP_SIZE_ERROR, "nLength is 0"));
        }
        pointers.iter().try_for_each(Pointer::check_aligned)?;
        let addresses = pointers.map(|pointer| pointer.address);
        match call.on()? {
            // SAFETY: they are aligned, and the caller vouches for the memory.
            On::Gpu(stream) => unsafe {
                gpu::map::running_sum::enqueue(&stream, addresses, length)?
            },
            // SAFETY: likewise, and here they are host pointers.
            On::Host => unsafe { host::map::running_sum(source, target, length) },
        }
        Ok(())
    })
}

/// # Safety
/// `size` is null or points at a host `RnppSize`.
pub unsafe fn running_sum_scratch_size(
    call: Call,
    length: RnppSize,
    size: *mut RnppSize,
) -> NppStatus {
    let bytes = || addressable(0, length).map(gpu::map::running_sum::scratch_bytes);
    // SAFETY: the caller vouches for `size`.
    unsafe { report_size(call, size, &bytes) }
}
