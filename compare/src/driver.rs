//! The CUDA driver's entry points that a comparison needs. Handles are plain integers.

use crate::loader::{Library, once};
use crate::skip::{Result, Skip};
use anyhow::{Context, ensure};
use std::ffi::{c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

pub(crate) const OUT_OF_MEMORY: i32 = 2;
pub(crate) const NOT_READY: i32 = 600;
pub(crate) const IMPLICIT_CAPTURE: i32 = 906;
const NOT_FOUND: i32 = 500;

/// The attributes of a pointer that are asked for. Each has 64 bits.
#[derive(Clone, Copy)]
pub(crate) enum Attribute {
    HostPointer = 4,
    /// No two allocations in the life of a process have the same.
    BufferId = 7,
    RangeStart = 11,
    RangeSize = 12,
}

macro_rules! entry_points {
    ($($name:ident($($param:ty),*);)*) => {
        #[allow(non_snake_case)]
        pub(crate) struct Driver {
            $(pub $name: unsafe extern "C" fn($($param),*) -> i32,)*
        }

        impl Driver {
            fn load() -> anyhow::Result<Driver> {
                let library = Library::open("libcuda.so.1")?;
                let find = |name| library.find(name).context("the driver is older than 525 (CUDA 12.0)");
                // SAFETY: each function has the type that the driver API documents.
                unsafe {
                    Ok(Driver {
                        $($name: transmute::<usize, unsafe extern "C" fn($($param),*) -> i32>(
                            find(stringify!($name))?
                        ),)*
                    })
                }
            }
        }
    };
}

entry_points! {
    cuInit(u32);
    cuDeviceGetCount(*mut i32);
    cuDevicePrimaryCtxRetain(*mut usize, i32);
    cuCtxGetCurrent(*mut usize);
    cuCtxSetCurrent(usize);
    cuThreadExchangeStreamCaptureMode(*mut i32);
    cuStreamIsCapturing(usize, *mut i32);
    cuStreamSynchronize(usize);
    cuPointerGetAttribute(*mut u64, i32, u64);
    cuMemAlloc_v2(*mut u64, usize);
    cuMemAllocHost_v2(*mut u64, usize);
    cuMemFree_v2(u64);
    cuMemcpyAsync(u64, u64, usize, usize);
    cuEventCreate(*mut usize, u32);
    cuEventRecord(usize, usize);
    cuEventQuery(usize);
    cuEventElapsedTime(*mut f32, usize, usize);
    cuLibraryLoadData(*mut usize, *const c_char, usize, usize, u32, usize, usize, u32);
    cuLibraryGetKernel(*mut usize, usize, *const c_char);
    cuLaunchKernel(usize, u32, u32, u32, u32, u32, u32, u32, usize, *mut *mut c_void, usize);
}

/// Calls the driver inside an `unsafe` block, and gives a `Result`.
macro_rules! cu {
    ($driver:expr, $name:ident($($argument:expr),*)) => {
        $crate::driver::checked(($driver.$name)($($argument),*))
    };
}
pub(crate) use cu;

pub(crate) fn checked(code: i32) -> Result<()> {
    match code {
        0 => Ok(()),
        OUT_OF_MEMORY => Err(Skip::OutOfMemory),
        IMPLICIT_CAPTURE => Err(Skip::Capture),
        _ => Err(Skip::Driver(code)),
    }
}

impl Driver {
    pub fn get() -> Result<&'static Driver> {
        static DRIVER: OnceLock<Driver> = OnceLock::new();
        let driver = once(&DRIVER, || Driver::load().ok()).ok_or(Skip::Driver(NOT_FOUND))?;
        // SAFETY: it has no preconditions, and does nothing after its first success.
        unsafe { cu!(driver, cuInit(0)) }.and(Ok(driver))
    }

    /// The thread's context. As in the CUDA runtime, a thread without one gets the first device's.
    pub fn context(&self) -> Result<usize> {
        let mut context = 0;
        // SAFETY: each call writes at most one handle, and the context stays retained.
        unsafe {
            cu!(self, cuCtxGetCurrent(&mut context))?;
            if context == 0 {
                cu!(self, cuDevicePrimaryCtxRetain(&mut context, 0))?;
                cu!(self, cuCtxSetCurrent(context))?;
            }
        }
        Ok(context)
    }

    /// Nothing, if the driver does not know the address.
    pub fn attribute(&self, attribute: Attribute, address: u64) -> Option<u64> {
        let mut value = 0;
        // SAFETY: it writes 64 bits, and does not access the address.
        unsafe { cu!(self, cuPointerGetAttribute(&mut value, attribute as i32, address)) }.ok()?;
        Some(value)
    }
}

/// Fails, with the reason, on a machine where nothing could be compared.
pub fn require_gpu() -> anyhow::Result<()> {
    let count = || {
        let (driver, mut count) = (Driver::load()?, 0);
        // SAFETY: the first has no preconditions, and the second writes one integer.
        unsafe { cu!(driver, cuInit(0)).and_then(|()| cu!(driver, cuDeviceGetCount(&mut count)))? };
        ensure!(count > 0, "the CUDA driver reports no device");
        Ok(())
    };
    count().context("there is no GPU to run NVIDIA's NPP on")
}
