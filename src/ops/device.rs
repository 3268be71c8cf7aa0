//! What the standalone libnppc keeps and reports: the plain API's stream, and its device.

use super::Backend;
use crate::abi::types::NppStreamContext;
use crate::abi::{self, Result};
use crate::gpu::device::{self, Device};
use cudarc::driver::sys::{CUstream, CUstream_st};
use once_cell::sync::Lazy;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The host backend, described as a device that runs one thread.
static HOST: Lazy<Device> = Lazy::new(|| Device {
    name: c"rnpp host backend".into(),
    multiprocessors: 1,
    multiprocessor_threads: 1,
    block_threads: 1,
    ..Device::default()
});

fn with_stream<T>(access: impl FnOnce(&AtomicPtr<CUstream_st>) -> T) -> T {
    static OF_PROCESS: AtomicPtr<CUstream_st> = AtomicPtr::new(null_mut());
    thread_local!(static OF_THREAD: AtomicPtr<CUstream_st> = const { AtomicPtr::new(null_mut()) });
    if abi::current().has_stream_per_thread() {
        OF_THREAD.with(access)
    } else {
        access(&OF_PROCESS)
    }
}

pub fn set_plain_stream(stream: CUstream) {
    with_stream(|place| place.store(stream, Ordering::Release));
}

pub fn plain_stream() -> CUstream {
    with_stream(|place| place.load(Ordering::Acquire))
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
        Backend::Cuda(driver) => device::context(driver, plain_stream()),
        Backend::Host => Ok(HOST.context(plain_stream(), 0)),
    }
}
