//! Embedded modules and their kernels, loaded on first use, and the launch.

use super::Stream;
use super::driver::{Driver, call};
use crate::abi::Result;
use cudarc::driver::sys::*;
use once_cell::sync::OnceCell;
use std::ffi::{CStr, c_void};
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Bytes with the alignment that the driver wants of a fatbin.
#[repr(C, align(16))]
pub struct Aligned<Bytes: ?Sized>(pub Bytes);

/// Declares the static [`Module`] `$name` from a file in `OUT_DIR`.
macro_rules! embed_module {
    ($name:ident, $file:literal) => {
        static $name: Module = {
            static IMAGE: &Aligned<[u8]> =
                &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), $file)));
            Module::new(IMAGE)
        };
    };
}
pub(super) use embed_module;

/// The kernels of one family.
pub struct Module {
    image: &'static Aligned<[u8]>,
    /// The `CUlibrary`, which serves every context and is never unloaded.
    handle: OnceCell<usize>,
}

impl Module {
    pub const fn new(image: &'static Aligned<[u8]>) -> Module {
        Module { image, handle: OnceCell::new() }
    }

    fn handle(&self, driver: &Driver) -> Result<CUlibrary> {
        let load = || {
            let (mut library, none) = (null_mut(), null_mut());
            let image = self.image.0.as_ptr().cast();
            // SAFETY: the image is a fatbin that lives as long as the process; there are no options.
            unsafe {
                call!(driver, cuLibraryLoadData(&mut library, image, none, none, 0, none, none, 0))?
            };
            Ok(library as usize)
        };
        self.handle.get_or_try_init(load).map(|&library| library as CUlibrary)
    }
}

pub struct Kernel {
    module: &'static Module,
    name: &'static CStr,
    /// The `CUkernel`.
    handle: OnceCell<usize>,
    /// One bit for each device: whether [`Kernel::can_start_early`] was asked, and its answer.
    asked: AtomicU64,
    starts_early: AtomicU64,
}

impl Kernel {
    pub const fn new(module: &'static Module, name: &'static CStr) -> Kernel {
        let (asked, starts_early) = (AtomicU64::new(0), AtomicU64::new(0));
        Kernel { module, name, handle: OnceCell::new(), asked, starts_early }
    }

    fn handle(&self, driver: &Driver) -> Result<CUkernel> {
        let find = || {
            let (mut kernel, library) = (null_mut(), self.module.handle(driver)?);
            // SAFETY: the library is loaded, and the name is a C string.
            unsafe { call!(driver, cuLibraryGetKernel(&mut kernel, library, self.name.as_ptr()))? };
            Ok(kernel as usize)
        };
        self.handle.get_or_try_init(find).map(|&kernel| kernel as CUkernel)
    }

    /// Whether the code that this device runs waits for the kernel before it by itself
    /// (`cuda/launch.cuh`), so that the launch may overlap that kernel's end. Code from PTX older
    /// than 9.0 does not, whatever the GPU.
    fn can_start_early(&self, stream: &Stream, kernel: CUkernel) -> Result<bool> {
        let Some(device) = 1u64.checked_shl(stream.device as u32) else { return Ok(false) };
        if self.asked.load(Relaxed) & device == 0 {
            let attribute = CUfunction_attribute::CU_FUNC_ATTRIBUTE_PTX_VERSION;
            let mut version = 0;
            // SAFETY: the kernel is loaded, and it writes one integer.
            unsafe {
                call!(
                    stream.driver,
                    cuKernelGetAttribute(&mut version, attribute, kernel, stream.device)
                )?;
            }
            self.starts_early.fetch_or(if version >= 90 { device } else { 0 }, Relaxed);
            self.asked.fetch_or(device, Relaxed);
        }
        Ok(self.starts_early.load(Relaxed) & device != 0)
    }

    /// Enqueues the kernel.
    ///
    /// # Safety
    /// `params` is the kernel's one parameter, and the memory that it names is the kernel's to use.
    pub(super) unsafe fn launch<P>(
        &self,
        stream: &Stream,
        blocks: u32,
        threads: u32,
        params: &P,
    ) -> Result<()> {
        let kernel = self.handle(stream.driver)?;
        // In a graph an early start is a special kind of edge, which older graph calls refuse.
        let early = !stream.capturing && self.can_start_early(stream, kernel)?;
        let mut attribute = CUlaunchAttribute {
            id: CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; 4],
            value: CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
        };
        let config = CUlaunchConfig {
            gridDimX: blocks,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: threads,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: 0,
            hStream: stream.handle,
            attrs: &mut attribute,
            numAttrs: early.into(),
        };
        let mut params = [ptr::from_ref(params).cast_mut().cast::<c_void>()];
        // SAFETY: the driver takes a CUkernel as a CUfunction and only reads the parameter, which
        // the caller vouches for.
        unsafe {
            call!(
                stream.driver,
                cuLaunchKernelEx(&config, kernel.cast(), params.as_mut_ptr(), null_mut())
            )
        }
    }
}
