//! The fatbins that are embedded in the library, and their lazy or eager loading.

use super::Kernel;
use super::driver::{Driver, call};
use crate::error::Result;
use cudarc::driver::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
use cudarc::driver::sys::{CUdevice, CUlib_st, CUlibrary};
use std::ffi::c_uint;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// Bytes with the alignment that the driver requires of a fatbin.
#[repr(C, align(16))]
pub struct Aligned<Bytes: ?Sized>(pub Bytes);

/// Declares the static [`Module`] `$name` of the [`Library`] `$library`, from a file in `OUT_DIR`.
macro_rules! embed_module {
    ($name:ident, $library:ident, $file:literal) => {
        static $name: Module = {
            static FATBIN: &Aligned<[u8]> =
                &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), $file)));
            Module::new(FATBIN, &$library)
        };
    };
}
pub(super) use embed_module;

/// One embedded fatbin, which holds the kernels of about one family of functions.
pub struct Module {
    image: &'static Aligned<[u8]>,
    pub(super) library: &'static Library,
    /// The `CUlibrary`, or null until it is loaded. It is valid in every context, and is never
    /// unloaded.
    handle: AtomicPtr<CUlib_st>,
}

impl Module {
    pub const fn new(image: &'static Aligned<[u8]>, library: &'static Library) -> Module {
        Module { image, library, handle: AtomicPtr::new(null_mut()) }
    }

    pub(super) fn handle(&self, driver: &Driver) -> Result<CUlibrary> {
        let (mut own, none) = (self.handle.load(Acquire), null_mut());
        if !own.is_null() {
            return Ok(own);
        }
        let image = self.image.0.as_ptr().cast();
        // SAFETY: the image is an aligned fatbin in static memory, both lists of options are empty,
        // and the call only writes one handle to `own`.
        unsafe { call!(driver, cuLibraryLoadData(&mut own, image, none, none, 0, none, none, 0))? };
        match self.handle.compare_exchange(null_mut(), own, AcqRel, Acquire) {
            Ok(_) => Ok(own),
            // SAFETY: another thread published its handle first, so this thread's handle was never
            // shared and nothing uses it.
            Err(first) => unsafe { call!(driver, cuLibraryUnload(own)).and(Ok(first)) },
        }
    }
}

/// All kernels of libnpps, or all of libnppist.
pub struct Library(pub &'static [&'static Kernel]);

impl Library {
    /// Loads `kernel`, which belongs to this library, on `device`.
    ///
    /// Loading waits for running kernels to finish. A program that sets `CUDA_MODULE_LOADING=EAGER`
    /// relies on nothing being loaded after its first call to a library, so in that mode all of the
    /// library's other kernels are loaded too.
    #[cold]
    pub(super) fn load(
        &self,
        driver: &Driver,
        device: CUdevice,
        kernel: Option<&Kernel>,
    ) -> Result<()> {
        let all = if driver.is_eager { self.0 } else { &[] };
        // Switch to relaxed capture mode. In any other mode, a driver may refuse to load a kernel
        // while a graph is being captured.
        let mut mode = CU_STREAM_CAPTURE_MODE_RELAXED as c_uint;
        // SAFETY: the call only exchanges this thread's capture mode with the integer `mode`.
        let mut swap = || unsafe { call!(driver, cuThreadExchangeStreamCaptureMode(&mut mode)) };
        swap()?;
        let loaded = all.iter().copied().chain(kernel).try_for_each(|it| it.load(driver, device));
        swap().and(loaded)
    }

    /// Whether eager loading was requested and has not yet finished on `device`. The kernels are
    /// loaded in order, so it is enough to check the last one.
    pub(super) fn is_due(&self, driver: &Driver, device: CUdevice) -> bool {
        driver.is_eager && self.0.last().is_some_and(|last| last.loaded(device).is_none())
    }

    /// Loads all kernels on the current device if eager loading was requested. This is for calls
    /// that launch no kernel, such as the allocators.
    pub fn load_if_eager(&self, driver: &Driver) -> Result<()> {
        let device = driver.is_eager.then(|| driver.current_device()).transpose()?;
        let device = device.filter(|&device| self.is_due(driver, device));
        device.map_or(Ok(()), |device| self.load(driver, device, None))
    }
}
