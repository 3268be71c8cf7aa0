//! What the standalone libnppc keeps and reports: the plain API's stream, and its device.

use super::backend::Backend;
use crate::error::Result;
use crate::gpu::device::{self, Device};
use crate::types::NppStreamContext;
use crate::types::cudaStream_t;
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
    pub static PLAIN_STREAM: Cell<cudaStream_t> = const { Cell::new(null_mut()) };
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
