//! Describes devices and streams for the standalone libnppc.

use super::Stream;
use super::driver::{Driver, call};
use crate::abi::Result;
use crate::abi::types::NppStreamContext;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::{CUdevice, CUstream};
use once_cell::sync::OnceCell;
use std::ffi::{CStr, CString, c_int, c_uint};

#[derive(Default)]
pub struct Device {
    pub ordinal: CUdevice,
    pub name: CString,
    pub multiprocessors: c_int,
    pub multiprocessor_threads: c_int,
    pub block_threads: c_int,
    pub block_shared_bytes: c_int,
    pub capability: (c_int, c_int),
}

impl Device {
    pub fn context(&self, stream: CUstream, flags: c_uint) -> NppStreamContext {
        NppStreamContext {
            hStream: stream,
            nCudaDeviceId: self.ordinal,
            nMultiProcessorCount: self.multiprocessors,
            nMaxThreadsPerMultiProcessor: self.multiprocessor_threads,
            nMaxThreadsPerBlock: self.block_threads,
            nSharedMemPerBlock: self.block_shared_bytes as usize,
            nCudaDevAttrComputeCapabilityMajor: self.capability.0,
            nCudaDevAttrComputeCapabilityMinor: self.capability.1,
            nStreamFlags: flags,
            nReserved0: 0,
        }
    }
}

/// The device of this thread's context.
pub fn current(driver: &Driver) -> Result<&'static Device> {
    driver.ensure_context(0)?;
    let mut ordinal = 0;
    // SAFETY: it writes one integer.
    unsafe { call!(driver, cuCtxGetDevice(&mut ordinal))? };
    numbered(driver, ordinal)
}

/// The context that describes `stream`.
pub fn context(driver: &Driver, stream: CUstream) -> Result<NppStreamContext> {
    let ordinal = Stream::of(driver, &Device::default().context(stream, 0))?.device;
    let mut flags = 0;
    // SAFETY: the handle is the caller's stream, and it writes one integer.
    unsafe { call!(driver, cuStreamGetFlags(stream, &mut flags))? };
    Ok(numbered(driver, ordinal)?.context(stream, flags))
}

fn numbered(driver: &Driver, ordinal: CUdevice) -> Result<&'static Device> {
    static ALL: OnceCell<Vec<Device>> = OnceCell::new();
    let count = driver.multiprocessors.len() as CUdevice;
    let all = ALL.get_or_try_init(|| (0..count).map(|each| describe(driver, each)).collect())?;
    Ok(&all[ordinal as usize])
}

fn describe(driver: &Driver, ordinal: CUdevice) -> Result<Device> {
    let attribute = |which| {
        let mut value = 0;
        // SAFETY: it writes one integer, and a device's handle is its ordinal.
        unsafe { call!(driver, cuDeviceGetAttribute(&mut value, which, ordinal)).map(|()| value) }
    };
    let mut name = [0u8; 256];
    // SAFETY: it writes at most 255 bytes, so the last stays a NUL.
    unsafe { call!(driver, cuDeviceGetName(name.as_mut_ptr().cast(), 255, ordinal))? };
    Ok(Device {
        ordinal,
        name: CStr::from_bytes_until_nul(&name).unwrap_or_default().into(),
        multiprocessors: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        multiprocessor_threads: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
        block_threads: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        block_shared_bytes: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
        capability: (
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        ),
    })
}
