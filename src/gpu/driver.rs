//! Loads the driver, and turns its result codes into errors.
//!
//! cudarc supplies the types, but not the entry points: its loader prefers `libcuda.so`, which
//! may be the toolkit's stub, and its `CUresult` enum cannot hold a code from a newer driver.

use crate::error::{Error, Fault, Result};
use crate::heap;
use crate::platform::{self, DRIVER_LIBRARY, Library};
use cudarc::driver::sys::*;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::{self, NonNull};
use std::{fmt, mem};

/// CUDA 12.0, the first with kernels that serve every context.
const OLDEST_VERSION: c_int = 12_000;

macro_rules! entry_points {
    ($($(#[$only:meta])? $name:ident($($param:ty),*);)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            $($(#[$only])? pub $name: unsafe extern "C" fn($($param),*) -> c_uint,)*
            /// Drivers have it from CUDA 12.5 on.
            pub cuStreamGetCtx_v2: Option<
                unsafe extern "C" fn(CUstream, *mut CUcontext, *mut *mut c_void) -> c_uint,
            >,
        }

        impl Api {
            fn resolve(library: Library) -> Result<Api> {
                Ok(Api {
                    $($(#[$only])? $name: {
                        // SAFETY: each is declared below with its signature in the driver API.
                        unsafe { entry_point(library, concat!(stringify!($name), "\0"))? }
                    },)*
                    // SAFETY: it is declared above with its signature in the driver API.
                    cuStreamGetCtx_v2: unsafe { entry_point(library, "cuStreamGetCtx_v2\0").ok() },
                })
            }
        }
    };
}

entry_points! {
    cuDriverGetVersion(*mut c_int);
    cuGetErrorString(c_uint, *mut *const c_char);
    cuDeviceGetCount(*mut c_int);
    cuDeviceGetAttribute(*mut c_int, CUdevice_attribute, CUdevice);
    cuDevicePrimaryCtxRetain(*mut CUcontext, CUdevice);
    cuDevicePrimaryCtxRelease_v2(CUdevice);
    cuCtxGetCurrent(*mut CUcontext);
    cuCtxSetCurrent(CUcontext);
    cuCtxPushCurrent_v2(CUcontext);
    cuCtxPopCurrent_v2(*mut CUcontext);
    cuCtxGetDevice(*mut CUdevice);
    cuStreamGetCtx(CUstream, *mut CUcontext);
    cuStreamGetId(CUstream, *mut u64);
    cuStreamIsCapturing(CUstream, *mut c_uint);
    cuThreadExchangeStreamCaptureMode(*mut c_uint);
    cuModuleGetLoadingMode(*mut c_uint);
    cuLibraryLoadData(*mut CUlibrary, *const c_void, *mut c_void, *mut c_void, c_uint, *mut c_void, *mut c_void, c_uint);
    cuLibraryUnload(CUlibrary);
    cuLibraryGetKernel(*mut CUkernel, CUlibrary, *const c_char);
    cuKernelGetAttribute(*mut c_int, CUfunction_attribute, CUkernel, CUdevice);
    cuKernelSetAttribute(CUfunction_attribute, c_int, CUkernel, CUdevice);
    cuLaunchKernelEx(*const CUlaunchConfig, CUfunction, *mut *mut c_void, *mut *mut c_void);
    cuMemAlloc_v2(*mut CUdeviceptr, usize);
    cuMemFree_v2(CUdeviceptr);
    cuDeviceGetName(*mut c_char, c_int, CUdevice);
    #[cfg(feature = "standalone")]
    cuStreamGetFlags(CUstream, *mut c_uint);
}

/// # Safety
/// `F` is the function pointer type of the entry point `name`, which ends in a NUL.
unsafe fn entry_point<F>(library: Library, name: &str) -> Result<F> {
    let name = CStr::from_bytes_with_nul(name.as_bytes()).expect("the macro adds the NUL");
    let address = library.symbol(name).ok_or_else(|| too_old(format_args!("lacks {name:?}")))?;
    // SAFETY: `F` is its function pointer type, by this function's contract.
    Ok(unsafe { mem::transmute_copy::<NonNull<c_void>, F>(&address) })
}

/// Calls the driver, as `call!(driver, cuName(arguments))`, inside an `unsafe` block.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:expr),*)) => {
        $driver.check(stringify!($name), ($driver.api.$name)($($argument),*))
    };
}
pub(super) use call;

/// An initialised driver with at least one GPU.
pub struct Driver {
    pub(super) api: Api,
    /// The count of multiprocessors on each device.
    pub(super) multiprocessors: Vec<u32>,
    /// Whether the process loads modules at once rather than at their first use.
    pub(super) is_eager: bool,
}

/// Why there is no [`Driver`].
pub enum NoDriver {
    /// There is no driver, or it reports no device.
    NoGpu(Error),
    /// There may be a GPU, but the driver does not work.
    Broken(Error),
}

impl From<Error> for NoDriver {
    fn from(error: Error) -> NoDriver {
        NoDriver::Broken(error)
    }
}

impl NoDriver {
    pub fn into_error(self) -> Error {
        let (NoDriver::NoGpu(error) | NoDriver::Broken(error)) = self;
        error
    }
}

impl Driver {
    /// The CUDA version of the machine's driver, even if that driver is too old or has no device.
    pub(super) fn installed_version() -> Option<c_int> {
        let (library, mut version) = (Library::open(DRIVER_LIBRARY).ok()?, 0);
        type GetVersion = unsafe extern "C" fn(*mut c_int) -> c_uint;
        // SAFETY: this is the function's signature. It writes one integer, and needs no `cuInit`.
        let code = unsafe {
            entry_point::<GetVersion>(library, "cuDriverGetVersion\0").ok()?(&mut version)
        };
        (code == 0).then_some(version)
    }

    pub fn load() -> std::result::Result<Driver, NoDriver> {
        let library = Library::open(DRIVER_LIBRARY).map_err(|message| {
            let message = message.text();
            let missing = platform::is_missing(DRIVER_LIBRARY, message);
            if missing { NoDriver::NoGpu(failure(message)) } else { failure(message).into() }
        })?;
        let no_device = || NoDriver::NoGpu(failure("the CUDA driver reports no device"));
        // A driver of any age can say that there is no device, so ask before needing more of it.
        // SAFETY: this is cuInit's signature, and its flags must be 0.
        let code = unsafe {
            entry_point::<unsafe extern "C" fn(c_uint) -> c_uint>(library, "cuInit\0")?(0)
        };
        if code == CUresult::CUDA_ERROR_NO_DEVICE as c_uint {
            return Err(no_device());
        }
        let mut driver =
            Driver { api: Api::resolve(library)?, multiprocessors: Vec::new(), is_eager: false };
        driver.check("cuInit", code)?;
        driver.multiprocessors = driver.survey()?;
        if driver.multiprocessors.is_empty() {
            return Err(no_device());
        }
        let mut mode = 0;
        // SAFETY: it writes one integer.
        unsafe { call!(driver, cuModuleGetLoadingMode(&mut mode))? };
        driver.is_eager = mode == CUmoduleLoadingMode::CU_MODULE_EAGER_LOADING as c_uint;
        Ok(driver)
    }

    /// Checks the driver's version, and counts each device's multiprocessors.
    fn survey(&self) -> Result<Vec<u32>> {
        let (mut version, mut devices) = (0, 0);
        // SAFETY: each call writes one integer.
        unsafe {
            call!(self, cuDriverGetVersion(&mut version))?;
            call!(self, cuDeviceGetCount(&mut devices))?;
        }
        if version < OLDEST_VERSION {
            return Err(too_old(format_args!(
                "is for CUDA {}.{}",
                version / 1000,
                version % 1000 / 10
            )));
        }
        let attribute = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
        let count = |device| Ok(self.attribute(attribute, device as CUdevice)?.max(1) as u32);
        heap::listed(devices as usize, count)
    }

    pub(super) fn attribute(
        &self,
        attribute: CUdevice_attribute,
        device: CUdevice,
    ) -> Result<c_int> {
        let mut value = 0;
        // SAFETY: it writes one integer, and a device's handle is its ordinal.
        unsafe { call!(self, cuDeviceGetAttribute(&mut value, attribute, device))? };
        Ok(value)
    }

    pub(super) fn check(&self, function: &str, code: c_uint) -> Result<()> {
        if code == 0 { Ok(()) } else { Err(self.explain(function, code)) }
    }

    #[cold]
    fn explain(&self, function: &str, code: c_uint) -> Error {
        let mut text = ptr::null();
        // SAFETY: the driver leaves the pointer null, or points it at a static C string.
        let text = unsafe {
            (self.api.cuGetErrorString)(code, &mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        let lacks_image =
            [CUresult::CUDA_ERROR_NO_BINARY_FOR_GPU, CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION]
                .iter()
                .any(|&known| known as c_uint == code);
        let remedy = if lacks_image { "; build rnpp with CUDAARCHS set for this GPU" } else { "" };
        failure(format_args!("{function} failed with {code}: {}{remedy}", text.to_string_lossy()))
    }
}

fn failure(reason: impl fmt::Display) -> Error {
    Error::new(Fault::Driver, reason)
}

fn too_old(finding: fmt::Arguments) -> Error {
    failure(format_args!("the CUDA driver {finding}; rnpp needs driver 525 (CUDA 12.0) or later"))
}
