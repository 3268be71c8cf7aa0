//! Embedded modules and their kernels, loaded on first use, and the launch.

use super::Stream;
use super::driver::{Driver, call};
use super::tuning::THREADS;
use crate::abi::Result;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::sys::*;
use once_cell::sync::OnceCell;
use std::ffi::{CStr, c_void};
use std::ptr::{self, null_mut};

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

/// An entry point of a module.
pub struct Kernel {
    module: &'static Module,
    name: &'static CStr,
    /// By device, from its first use there.
    loaded: OnceCell<Box<[OnceCell<Loaded>]>>,
}

/// A kernel as one device runs it.
pub(super) struct Loaded {
    /// The `CUkernel`.
    handle: usize,
    /// How many of its blocks the device holds at once.
    pub resident_blocks: u32,
    /// Whether the code waits for the kernel before it by itself (`cuda/launch.cuh`), so that its
    /// launch may overlap that kernel's end. Code from PTX older than 9.0 does not, on any GPU.
    starts_early: bool,
}

impl Kernel {
    pub const fn new(module: &'static Module, name: &'static CStr) -> Kernel {
        Kernel { module, name, loaded: OnceCell::new() }
    }

    /// The kernel on the stream's device.
    pub(super) fn on(&self, stream: &Stream) -> Result<&Loaded> {
        let devices = stream.driver.multiprocessors.iter();
        let by_device = self.loaded.get_or_init(|| devices.map(|_| OnceCell::new()).collect());
        by_device[stream.device as usize]
            .get_or_try_init(|| self.load(stream.driver, stream.device))
    }

    fn load(&self, driver: &Driver, device: CUdevice) -> Result<Loaded> {
        let (library, mut kernel) = (self.module.handle(driver)?, null_mut());
        let [mut ptx, mut registers, mut sm_registers, mut sm_threads] = [0; 4];
        // SAFETY: the library is loaded, the name is a C string, and each call writes one value.
        unsafe {
            call!(driver, cuLibraryGetKernel(&mut kernel, library, self.name.as_ptr()))?;
            for (value, attribute) in [
                (&mut ptx, CU_FUNC_ATTRIBUTE_PTX_VERSION),
                (&mut registers, CU_FUNC_ATTRIBUTE_NUM_REGS),
            ] {
                call!(driver, cuKernelGetAttribute(value, attribute, kernel, device))?;
            }
            for (value, attribute) in [
                (&mut sm_registers, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
                (&mut sm_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            ] {
                call!(driver, cuDeviceGetAttribute(value, attribute, device))?;
            }
        }
        // The driver's own occupancy query needs a current context, which the caller may lack.
        let by_registers = sm_registers as u32 / (registers.max(1) as u32).next_multiple_of(8);
        let per_multiprocessor = (by_registers.min(sm_threads as u32) / THREADS).max(1);
        Ok(Loaded {
            handle: kernel as usize,
            resident_blocks: per_multiprocessor * driver.multiprocessors[device as usize],
            starts_early: ptx >= 90,
        })
    }
}

impl Loaded {
    /// Enqueues the kernel on a stream of its device.
    ///
    /// # Safety
    /// `params` is the kernel's one parameter, and the memory that it names is the kernel's to use.
    pub unsafe fn launch<P>(&self, stream: &Stream, blocks: u32, params: &P) -> Result<()> {
        // In a graph an early start is a special kind of edge, which older graph calls refuse.
        let early = self.starts_early && !stream.capturing;
        let mut attribute = CUlaunchAttribute {
            id: CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; 4],
            value: CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
        };
        let config = CUlaunchConfig {
            gridDimX: blocks,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: THREADS,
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
                cuLaunchKernelEx(
                    &config,
                    self.handle as CUfunction,
                    params.as_mut_ptr(),
                    null_mut()
                )
            )
        }
    }
}
