//! What the standalone libnppc keeps and reports: the plain API's stream, and its device.

use super::Backend;
use crate::abi::Result;
use crate::abi::types::NppStreamContext;
use crate::gpu::device::{self, Device};
use cudarc::driver::sys::CUstream;
use std::cell::Cell;
use std::ptr::null_mut;

/// The host backend, described as a device that runs one thread.
static HOST: Device = Device {
    multiprocessors: 1,
    multiprocessor_threads: 1,
    block_threads: 1,
    ..Device::named(c"rnpp host backend")
};

thread_local! {
    /// Each thread has its own, as in NVIDIA's libnppc.
    pub static PLAIN_STREAM: Cell<CUstream> = const { Cell::new(null_mut()) };
}

/// The device of this thread's context.
pub fn current() -> Result<&'static Device> {
    match Backend::get()? {
        Backend::Cuda(driver) => device::current(driver),
        Backend::Host => Ok(&HOST),
    }
}

pub fn plain_context() -> Result<NppStreamContext> {
    match Backend::get()? {
        Backend::Cuda(driver) => device::context(driver, PLAIN_STREAM.get()),
        Backend::Host => Ok(HOST.context(PLAIN_STREAM.get(), 0)),
    }
}
