//! The caller's stream, and the device behind it.

use super::context::call_in_context;
use super::counters::POOL;
use super::driver::{Driver, call};
use crate::error::Result;
use cudarc::driver::sys::{CUcontext, CUdevice, CUstream};
use std::ffi::c_int;
use std::ptr;

/// The handles up to this one (null, legacy and per-thread) mean a stream of the current context.
const LAST_DEFAULT_STREAM: usize = 2;

#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub(super) driver: &'a Driver,
    pub(super) handle: CUstream,
    pub(super) device: CUdevice,
    /// Whether launches go into a graph.
    pub(super) capturing: bool,
}

impl<'a> Stream<'a> {
    /// `named` is the device for a thread that has no context, if `handle` is a default stream.
    pub fn new(driver: &'a Driver, handle: CUstream, named: c_int) -> Result<Stream<'a>> {
        let (mut device, mut capture) = (0, 0);
        // SAFETY: the handle is the caller's stream, each call writes one value, and a pushed
        // context is popped before any return.
        unsafe {
            let mut other = None;
            if handle as usize <= LAST_DEFAULT_STREAM {
                call_in_context!(driver, named, cuStreamIsCapturing(handle, &mut capture))?;
            } else {
                let mut current = ptr::null_mut();
                call!(driver, cuStreamIsCapturing(handle, &mut capture))?;
                call!(driver, cuCtxGetCurrent(&mut current))?;
                other = Some(owner_of(driver, handle)?).filter(|&owner| owner != current);
            }
            if let Some(mut owner) = other {
                call!(driver, cuCtxPushCurrent_v2(owner))?;
                let found = call!(driver, cuCtxGetDevice(&mut device));
                call!(driver, cuCtxPopCurrent_v2(&mut owner)).and(found)?;
            } else {
                call!(driver, cuCtxGetDevice(&mut device))?;
            }
        }
        Ok(Stream { driver, handle, device, capturing: capture != 0 })
    }

    pub fn is_capturing(&self) -> bool {
        self.capturing
    }

    /// The stream's own counter of blocks, for `cuda/counters.cuh`. There is none once the pool is
    /// full, nor in capture: replays of a graph may overlap on any streams.
    pub(super) fn counter(&self) -> Result<Option<u32>> {
        if self.capturing {
            return Ok(None);
        }
        // No other stream of this process has had this id, or will have it.
        let mut id = 0;
        // SAFETY: the handle is the caller's stream, and it writes one integer.
        unsafe { call!(self.driver, cuStreamGetId(self.handle, &mut id))? };
        Ok(POOL.counter(id))
    }
}

/// The context of a stream that was created. That of a green context's is its device's primary one.
///
/// # Safety
/// `handle` is a live stream.
unsafe fn owner_of(driver: &Driver, handle: CUstream) -> Result<CUcontext> {
    let (mut owner, mut green) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the stream is live, and each call writes only these handles.
    unsafe {
        // From CUDA 12.5 to 12.9 the first version refuses a green context's stream.
        match driver.api.cuStreamGetCtx_v2 {
            Some(get) => driver.check("cuStreamGetCtx_v2", get(handle, &mut owner, &mut green))?,
            None => call!(driver, cuStreamGetCtx(handle, &mut owner))?,
        }
    }
    Ok(owner)
}
