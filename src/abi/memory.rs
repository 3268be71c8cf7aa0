//! Memory that the backend in use can read: the device's or the host's.

use super::backend::Backend;
use super::checks;
use super::guard::guard;
use crate::error::{Error, Fault, Result};
use crate::gpu::kernels;
use crate::heap;
use crate::platform;
use crate::types::RnppSize;
use std::ffi::c_void;
use std::ptr;

/// What the CUDA driver aligns an allocation and a pitched row to. Host memory gets the same.
const ALIGNMENT: usize = 512;

/// Allocates `length` elements for the export named `symbol`, or returns null.
pub fn allocate_signal<T>(symbol: &str, length: RnppSize) -> *mut T {
    let mut address = ptr::null_mut();
    guard(symbol, &mut || {
        let bytes = checks::length(length)?.saturating_mul(size_of::<T>());
        // This may be the program's one call to libnpps before it counts on all being loaded.
        if let Backend::Cuda(driver) = Backend::get()? {
            kernels::SIGNAL.load_if_eager(driver)?;
        }
        address = allocate(bytes)?;
        Ok(())
    });
    address.cast()
}

/// Allocates `size` pixels of `channels` elements for the export named `symbol` and writes the
/// bytes between rows to `step`, or returns null.
///
/// # Safety
/// `step` is null or points at a host `int`.
#[cfg(feature = "standalone")]
pub unsafe fn allocate_image<T>(
    symbol: &str,
    size: crate::types::NppiSize,
    channels: usize,
    step: *mut i32,
) -> *mut T {
    let mut address = ptr::null_mut();
    guard(symbol, &mut || {
        checks::Pointer { name: "pStepBytes", address: step as usize, alignment: 1 }
            .check_not_null()?;
        let [width, height] = checks::sides(size)?;
        let row = (width * channels * size_of::<T>()).next_multiple_of(ALIGNMENT);
        let bytes = row.try_into().map_err(|_| {
            Error::new(Fault::Size, format_args!("a row of {row} bytes is too long for a step"))
        })?;
        address = allocate(row * height)?;
        // SAFETY: it is not null, so by NPP's contract it is host memory of this type.
        unsafe { step.write_unaligned(bytes) };
        Ok(())
    });
    address.cast()
}

fn allocate(bytes: usize) -> Result<*mut c_void> {
    if bytes == 0 || bytes > isize::MAX as usize {
        return Err(Error::new(Fault::Size, format_args!("cannot allocate {bytes} bytes")));
    }
    if let Backend::Cuda(driver) = Backend::get()? {
        return driver.allocate(bytes);
    }
    let address = platform::allocate_aligned(bytes, ALIGNMENT);
    if address.is_null() { Err(heap::exhausted(bytes)) } else { Ok(address) }
}

/// Releases memory for the export named `symbol`.
///
/// # Safety
/// `address` is null or a live allocation of this backend, which nothing uses afterwards.
pub unsafe fn free(symbol: &str, address: *mut c_void) {
    guard(symbol, &mut || {
        if address.is_null() {
            return Ok(());
        }
        match Backend::get()? {
            // SAFETY: the caller gives up a device allocation.
            Backend::Cuda(driver) => unsafe { driver.free(address)? },
            // SAFETY: the caller gives up an allocation of host memory.
            Backend::Host => unsafe { platform::free_aligned(address) },
        }
        Ok(())
    });
}
