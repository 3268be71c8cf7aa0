//! The driver calls around an operation: its context, uploads and events.

use crate::call::{Call, enqueue};
use crate::failure::Failure;
use crate::view::View;
use once_cell::race::OnceNonZeroUsize;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rnpp::cudarc::driver::{DriverError, result, sys};
use std::num::NonZeroUsize;
use std::ptr;

/// The primary context of each device, which stays retained for the life of the process.
static CONTEXTS: [OnceNonZeroUsize; 256] = [const { OnceNonZeroUsize::new() }; 256];

/// While it lives, a primary context is current. Then the thread's own is current again.
pub struct Context {
    is_pushed: bool,
}

/// The libraries keep their arrays in the primary context, and their default stream is its own.
pub fn enter(device: i32) -> Result<Context, Failure> {
    let missing = || PyRuntimeError::new_err(format!("found no CUDA driver for GPU {device}"));
    let retain = || -> Result<NonZeroUsize, Failure> {
        // SAFETY: it only opens the driver's library. Without one, cudarc's calls would panic.
        unsafe { sys::is_culib_present() }.then_some(()).ok_or_else(missing)?;
        result::init()?;
        // SAFETY: the driver has checked the device's ordinal.
        let context = unsafe { result::primary_ctx::retain(result::device::get(device)?)? };
        Ok(NonZeroUsize::new(context as usize).ok_or_else(missing)?)
    };
    let context = CONTEXTS.get(device as usize).ok_or_else(missing)?.get_or_try_init(retain)?;
    let is_pushed = result::ctx::get_current()? != Some(context.get() as _);
    if is_pushed {
        // SAFETY: the context is retained.
        unsafe { sys::cuCtxPushCurrent_v2(context.get() as _).result()? };
    }
    Ok(Context { is_pushed })
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.is_pushed {
            // SAFETY: `enter` pushed the context that this pops, and it writes one handle.
            unsafe { sys::cuCtxPopCurrent_v2(&mut ptr::null_mut()) };
        }
    }
}

fn is_capturing(call: &Call) -> Result<bool, DriverError> {
    let mut status = sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
    // SAFETY: the stream is the caller's current one, and it writes one value.
    unsafe { sys::cuStreamIsCapturing(call.stream as _, &mut status).result()? };
    Ok(status != sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE)
}

/// Enqueues a copy of a short list from the host. The libraries' own copies wait for the stream.
#[pyfunction]
pub fn upload(bound: &Bound<Call>, bytes: &[u8], destination: &View) -> PyResult<()> {
    let call = bound.get();
    let (address, length) = destination.extent::<u8>(call.device)?;
    if call.device.is_none() || length != bytes.len() {
        return Err(PyValueError::new_err("an upload needs a GPU array of its own size"));
    }
    enqueue(bound, |_| {
        // A graph reads the host's memory again at each replay, for as long as it exists.
        let bytes = if is_capturing(call)? { bytes.to_vec().leak() } else { bytes };
        // SAFETY: the destination has this size. Outside a capture, the driver has staged pageable
        // memory by the time that it returns.
        unsafe { result::memcpy_htod_async(address as u64, bytes, call.stream as _)? };
        Ok(())
    })
}

/// A point in a stream.
#[pyclass(frozen)]
pub struct Event {
    handle: usize,
    device: i32,
}

impl Event {
    /// The end of the work that is queued on the call's stream. There is none during a capture.
    pub fn record<'py>(call: &Bound<'py, Call>) -> Result<Option<Bound<'py, Event>>, Failure> {
        let (py, call) = (call.py(), call.get());
        let Some(device) = call.device else { return Ok(None) };
        let _context = enter(device)?;
        if is_capturing(call)? {
            return Ok(None);
        }
        let handle = result::event::create(sys::CUevent_flags::CU_EVENT_DISABLE_TIMING)?;
        let event = Event { handle: handle as usize, device };
        // SAFETY: the event is new, and the stream is the caller's current one.
        unsafe { result::event::record(handle, call.stream as _)? };
        Ok(Some(Bound::new(py, event)?))
    }
}

#[pymethods]
impl Event {
    /// Whether the work before it is still queued or running. After a fault, none is.
    fn is_pending(&self) -> bool {
        // The thread that asks may have no context.
        let _context = enter(self.device);
        // In the default mode, a query would invalidate a capture that any thread has begun.
        let mut mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
        // SAFETY: the event is live, and the second exchange restores the thread's mode.
        unsafe {
            sys::cuThreadExchangeStreamCaptureMode(&mut mode);
            let status = sys::cuEventQuery(self.handle as _);
            sys::cuThreadExchangeStreamCaptureMode(&mut mode);
            status == sys::CUresult::CUDA_ERROR_NOT_READY
        }
    }

    /// Makes the later work of `stream` wait for it.
    fn precede(&self, stream: usize) -> Result<(), Failure> {
        let _context = enter(self.device)?;
        let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: the event is live, and DLPack's consumer vouches for its stream.
        unsafe { result::stream::wait_event(stream as _, self.handle as _, flags)? };
        Ok(())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        let _context = enter(self.device);
        // SAFETY: nothing else has the handle. The driver lets queued waits for it finish.
        unsafe { sys::cuEventDestroy_v2(self.handle as _) };
    }
}
