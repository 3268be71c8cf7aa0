//! This thread's context, which is made ready as the CUDA runtime would, and memory in it.

use super::driver::{Driver, call};
use crate::error::Result;
use cudarc::driver::sys::{CUdevice, CUdeviceptr, CUresult};
use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;

/// Like `call!`, for a call that uses this thread's context. `$device` is as in
/// [`Driver::in_context`].
macro_rules! call_in_context {
    ($driver:expr, $device:expr, $name:ident($($argument:expr),*)) => {
        $driver.in_context($device, stringify!($name), || ($driver.api.$name)($($argument),*))
    };
}
pub(super) use call_in_context;

impl Driver {
    /// A thread that has no context gets the primary context of `device` and keeps it. An unset
    /// `device` means the first.
    fn ensure_context(&self, device: c_int) -> Result<()> {
        let mut context = null_mut();
        // SAFETY: it writes one handle.
        unsafe { call!(self, cuCtxGetCurrent(&mut context))? };
        if context.is_null() {
            let exists = usize::try_from(device).is_ok_and(|n| n < self.multiprocessors.len());
            let device = if exists { device } else { 0 };
            // SAFETY: the device exists, and the context stays retained for the process's life.
            unsafe {
                call!(self, cuDevicePrimaryCtxRetain(&mut context, device))?;
                call!(self, cuCtxSetCurrent(context))?;
            }
        }
        Ok(())
    }

    /// The device of this thread's context.
    pub(super) fn current_device(&self) -> Result<CUdevice> {
        self.ensure_context(0)?;
        let mut device = 0;
        // SAFETY: it writes one integer.
        unsafe { call!(self, cuCtxGetDevice(&mut device))? };
        Ok(device)
    }

    /// Makes a driver call in a context that exists and has started.
    pub(super) fn in_context(
        &self,
        device: c_int,
        name: &str,
        mut call: impl FnMut() -> c_uint,
    ) -> Result<()> {
        self.ensure_context(device)?;
        let code = call();
        let is_stopped = code == CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED as c_uint;
        self.check(name, if is_stopped && self.start_primary()? { call() } else { code })
    }

    /// `cudaDeviceReset`, and `cudaSetDevice` before CUDA 12, leave the primary context current
    /// but not started. Says whether that was so.
    #[cold]
    fn start_primary(&self) -> Result<bool> {
        let (mut current, mut primary, mut device) = (null_mut(), null_mut(), 0);
        // SAFETY: each call writes one value, and only what is retained here is released.
        unsafe {
            call!(self, cuCtxGetCurrent(&mut current))?;
            call!(self, cuCtxGetDevice(&mut device))?;
            call!(self, cuDevicePrimaryCtxRetain(&mut primary, device))?;
            if primary != current {
                call!(self, cuDevicePrimaryCtxRelease_v2(device))?;
            }
        }
        Ok(primary == current)
    }

    /// Allocates device memory in this thread's context.
    pub fn allocate(&self, bytes: usize) -> Result<*mut c_void> {
        let mut address = 0;
        // SAFETY: it writes one address.
        unsafe { call_in_context!(self, 0, cuMemAlloc_v2(&mut address, bytes))? };
        Ok(address as *mut c_void)
    }

    /// # Safety
    /// `address` is a live device allocation, which nothing uses afterwards.
    pub unsafe fn free(&self, address: *mut c_void) -> Result<()> {
        // SAFETY: the caller gives the allocation up.
        unsafe { call_in_context!(self, 0, cuMemFree_v2(address as CUdeviceptr)) }
    }
}
