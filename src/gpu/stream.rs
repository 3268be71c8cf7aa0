//! The caller's stream, and the device behind it.

use super::context::call_in_context;
use super::counters::POOL;
use super::driver::{Driver, call};
use crate::abi::Result;
use crate::abi::types::NppStreamContext;
use cudarc::driver::sys::{CUdevice, CUstream};
use std::ptr;

/// The handles up to this one (null, legacy and per-thread) mean a stream of the current context.
const LAST_DEFAULT_STREAM: usize = 2;

pub struct Stream<'a> {
    pub(super) driver: &'a Driver,
    pub(super) handle: CUstream,
    pub(super) device: CUdevice,
    /// Whether launches go into a graph.
    pub(super) capturing: bool,
}

impl<'a> Stream<'a> {
    /// The stream that `context` names. Callers leave its other fields unset, so they are not read.
    pub fn of(driver: &'a Driver, context: &NppStreamContext) -> Result<Stream<'a>> {
        let handle = context.hStream;
        let (mut owner, mut current) = (ptr::null_mut(), ptr::null_mut());
        let (mut device, mut capture) = (0, 0);
        // SAFETY: the handle is the caller's stream, each call writes one value, and a pushed
        // context is popped before any return.
        unsafe {
            if handle as usize <= LAST_DEFAULT_STREAM {
                let named = context.nCudaDeviceId;
                call_in_context!(driver, named, cuStreamIsCapturing(handle, &mut capture))?;
            } else {
                call!(driver, cuStreamIsCapturing(handle, &mut capture))?;
            }
            call!(driver, cuStreamGetCtx(handle, &mut owner))?;
            call!(driver, cuCtxGetCurrent(&mut current))?;
            if owner == current {
                call!(driver, cuCtxGetDevice(&mut device))?;
            } else {
                call!(driver, cuCtxPushCurrent_v2(owner))?;
                let found = call!(driver, cuCtxGetDevice(&mut device));
                call!(driver, cuCtxPopCurrent_v2(&mut owner)).and(found)?;
            }
        }
        Ok(Stream { driver, handle, device, capturing: capture != 0 })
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
