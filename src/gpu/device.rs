//! Describes devices and streams, for the standalone libnppc and for `rnpp info`.

#![cfg_attr(not(feature = "standalone"), allow(dead_code))]

use super::driver::{Driver, NoDriver, call};
use crate::error::Result;
use crate::heap;
use crate::types::NppStreamContext;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::{CUdevice, CUstream};
use once_cell::race::OnceBox;
use std::ffi::{CStr, c_int, c_uint};
use std::fmt;

pub struct Device {
    pub ordinal: CUdevice,
    /// The device's name, as a NUL-terminated string.
    pub name: [u8; 256],
    pub multiprocessors: c_int,
    pub multiprocessor_threads: c_int,
    pub block_threads: c_int,
    pub block_shared_bytes: c_int,
    pub capability: (c_int, c_int),
}

impl Device {
    /// Returns a device with this name, whose other properties are all 0.
    pub const fn named(text: &CStr) -> Device {
        let mut name = [0; 256];
        name.split_at_mut(text.count_bytes()).0.copy_from_slice(text.to_bytes());
        Device {
            ordinal: 0,
            name,
            multiprocessors: 0,
            multiprocessor_threads: 0,
            block_threads: 0,
            block_shared_bytes: 0,
            capability: (0, 0),
        }
    }

    pub fn name(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.name).unwrap_or_default()
    }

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

/// Returns the device of the calling thread's current context.
pub fn current(driver: &Driver) -> Result<&'static Device> {
    numbered(driver, driver.current_device()?)
}

/// Returns the `NppStreamContext` that describes `stream` and its device.
#[cfg(feature = "standalone")]
pub fn context(driver: &Driver, stream: CUstream) -> Result<NppStreamContext> {
    let ordinal = super::Stream::new(driver, stream, 0)?.device;
    let mut flags = 0;
    // SAFETY: `stream` is the application's stream handle, and the call only writes one integer to
    // `flags`.
    unsafe { call!(driver, cuStreamGetFlags(stream, &mut flags))? };
    Ok(numbered(driver, ordinal)?.context(stream, flags))
}

fn numbered(driver: &Driver, ordinal: CUdevice) -> Result<&'static Device> {
    static ALL: OnceBox<Vec<Device>> = OnceBox::new();
    let each = |ordinal| describe(driver, ordinal as CUdevice);
    let all =
        ALL.get_or_try_init(|| heap::boxed(heap::listed(driver.multiprocessors.len(), each)?))?;
    Ok(&all[ordinal as usize])
}

fn describe(driver: &Driver, ordinal: CUdevice) -> Result<Device> {
    let attribute = |which| driver.attribute(which, ordinal);
    let mut name = [0u8; 256];
    // SAFETY: the call writes at most 255 bytes to the 256-byte array, so the last byte stays a
    // NUL.
    unsafe { call!(driver, cuDeviceGetName(name.as_mut_ptr().cast(), 255, ordinal))? };
    Ok(Device {
        ordinal,
        name,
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

/// Prints a line for each GPU and one for the driver, or the reason why there is none.
pub struct Report;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(version) = Driver::installed_version() else {
            let name = crate::platform::DRIVER_LIBRARY.to_string_lossy();
            return writeln!(f, "GPU      none\ndriver   none ({name} does not load)");
        };
        let all = |driver: Driver| {
            heap::listed(driver.multiprocessors.len(), |index| describe(&driver, index as CUdevice))
        };
        match Driver::load().map_err(NoDriver::into_error).and_then(all) {
            Ok(devices) => devices.iter().try_for_each(|device| {
                let (name, (major, minor)) = (device.name().to_string_lossy(), device.capability);
                writeln!(f, "GPU      {name} (sm_{major}{minor})")
            })?,
            Err(error) => writeln!(f, "GPU      none ({})", error.reason())?,
        }
        writeln!(f, "driver   for CUDA {}.{}", version / 1000, version % 1000 / 10)
    }
}
