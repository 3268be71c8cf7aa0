//! The embedded modules, and when they are loaded.

use super::Kernel;
use super::driver::{Driver, call};
use crate::error::Result;
use cudarc::driver::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
use cudarc::driver::sys::{CUdevice, CUlib_st, CUlibrary};
use std::ffi::c_uint;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// Bytes with the alignment that the driver wants of a fatbin.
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

/// The kernels of one family.
pub struct Module {
    image: &'static Aligned<[u8]>,
    pub(super) library: &'static Library,
    /// It serves every context, and is never unloaded.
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
        // SAFETY: the image is a fatbin that lives as long as the process; there are no options.
        unsafe { call!(driver, cuLibraryLoadData(&mut own, image, none, none, 0, none, none, 0))? };
        match self.handle.compare_exchange(null_mut(), own, AcqRel, Acquire) {
            Ok(_) => Ok(own),
            // SAFETY: another thread was first, so nothing has seen this thread's copy.
            Err(first) => unsafe { call!(driver, cuLibraryUnload(own)).and(Ok(first)) },
        }
    }
}

/// All kernels of libnpps, or all of libnppist.
pub struct Library(pub &'static [&'static Kernel]);

impl Library {
    /// Loads `kernel`, which is one of these, on a device.
    ///
    /// Loading waits for running kernels. A program that sets `CUDA_MODULE_LOADING=EAGER` counts on
    /// nothing being loaded after its first call to a library, so then all the others come too.
    #[cold]
    pub(super) fn load(
        &self,
        driver: &Driver,
        device: CUdevice,
        kernel: Option<&Kernel>,
    ) -> Result<()> {
        let all = if driver.is_eager { self.0 } else { &[] };
        // Under any other mode, a driver may refuse to load while a graph is being captured.
        let mut mode = CU_STREAM_CAPTURE_MODE_RELAXED as c_uint;
        // SAFETY: it swaps this thread's mode with one integer.
        let mut swap = || unsafe { call!(driver, cuThreadExchangeStreamCaptureMode(&mut mode)) };
        swap()?;
        let loaded = all.iter().copied().chain(kernel).try_for_each(|it| it.load(driver, device));
        swap().and(loaded)
    }

    /// Whether eager loading is asked for and not yet done. The kernels load in order.
    pub(super) fn is_due(&self, driver: &Driver, device: CUdevice) -> bool {
        driver.is_eager && self.0.last().is_some_and(|last| last.loaded(device).is_none())
    }

    /// For a call that launches nothing.
    pub fn load_if_eager(&self, driver: &Driver) -> Result<()> {
        let device = driver.is_eager.then(|| driver.current_device()).transpose()?;
        let device = device.filter(|&device| self.is_due(driver, device));
        device.map_or(Ok(()), |device| self.load(driver, device, None))
    }
}
