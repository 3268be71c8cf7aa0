//! Embedded modules and their kernels, loaded on first use, and the launch.

use super::Stream;
use super::driver::{Driver, call};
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

/// The shared memory that a block may use on any GPU without asking for more.
const PLAIN_SHARED_BYTES: u32 = 48 << 10;

/// What each block of a launch has.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub threads: u32,
    /// Dynamic shared memory, up to [`Loaded::most_shared_bytes`].
    pub shared_bytes: u32,
}

impl Block {
    pub const fn of(threads: u32) -> Block {
        Block { threads, shared_bytes: 0 }
    }
}

/// A kernel as one device runs it.
pub(super) struct Loaded {
    /// The `CUkernel`.
    handle: usize,
    pub multiprocessors: u32,
    /// The most dynamic shared memory that a block can have.
    pub most_shared_bytes: u32,
    /// Set once the driver has been told to allow that much.
    shared_raised: OnceCell<()>,
    static_shared_bytes: u32,
    /// What the driver keeps of shared memory for each block.
    reserved_shared_bytes: u32,
    /// The threads and the shared memory that a multiprocessor has room for.
    room: Block,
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
        // SAFETY: the library is loaded, the name is a C string, and it writes one handle.
        unsafe { call!(driver, cuLibraryGetKernel(&mut kernel, library, self.name.as_ptr()))? };
        let of_kernel = |attribute| {
            let mut value = 0;
            // SAFETY: the kernel is loaded, and it writes one integer.
            unsafe { call!(driver, cuKernelGetAttribute(&mut value, attribute, kernel, device))? };
            Ok(value as u32)
        };
        let of_device = |attribute| driver.attribute(attribute, device).map(|value| value as u32);
        let registers = of_kernel(CU_FUNC_ATTRIBUTE_NUM_REGS)?.max(1).next_multiple_of(8);
        let by_registers =
            of_device(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)? / registers;
        let static_shared_bytes = of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?;
        Ok(Loaded {
            handle: kernel as usize,
            multiprocessors: driver.multiprocessors[device as usize],
            most_shared_bytes: of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?
                .saturating_sub(static_shared_bytes),
            shared_raised: OnceCell::new(),
            static_shared_bytes,
            reserved_shared_bytes: of_device(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)?,
            room: Block {
                threads: of_device(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?
                    .min(by_registers),
                shared_bytes: of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
            },
        })
    }
}

impl Loaded {
    /// How many such blocks the device holds at once. The driver's own query needs a current
    /// context, which the caller may lack.
    pub fn resident_blocks(&self, block: Block) -> u32 {
        let shared_bytes =
            block.shared_bytes + self.static_shared_bytes + self.reserved_shared_bytes;
        let by_shared = self.room.shared_bytes / shared_bytes.max(1);
        (self.room.threads / block.threads).min(by_shared).max(1) * self.multiprocessors
    }

    fn allow_most_shared(&self, stream: &Stream) -> Result<()> {
        let attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        let (bytes, kernel) = (self.most_shared_bytes as i32, self.handle as CUkernel);
        // SAFETY: the kernel is loaded, and the value is the device's own limit.
        unsafe {
            call!(stream.driver, cuKernelSetAttribute(attribute, bytes, kernel, stream.device))
        }
    }

    /// Enqueues the kernel on a stream of its device, in plain stream order.
    ///
    /// Programmatic dependent launch must not be used, nor triggered by a kernel. A caller's next
    /// kernel may ask to start early and never wait, and a launch that waits on the GPU takes the
    /// multiprocessors from other streams.
    ///
    /// # Safety
    /// `params` is the kernel's one parameter, and the memory that it names is the kernel's to use.
    pub unsafe fn launch<P>(
        &self,
        stream: &Stream,
        grid: [u32; 3],
        block: Block,
        params: &P,
    ) -> Result<()> {
        if block.shared_bytes + self.static_shared_bytes > PLAIN_SHARED_BYTES {
            self.shared_raised.get_or_try_init(|| self.allow_most_shared(stream))?;
        }
        let config = CUlaunchConfig {
            gridDimX: grid[0],
            gridDimY: grid[1],
            gridDimZ: grid[2],
            blockDimX: block.threads,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: block.shared_bytes,
            hStream: stream.handle,
            attrs: null_mut(),
            numAttrs: 0,
        };
        // The driver takes them as one buffer in less time than one by one.
        let mut bytes = size_of::<P>();
        let mut buffer: [*mut c_void; 5] = [
            CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT as usize as _,
            ptr::from_ref(params).cast_mut().cast(),
            CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT as usize as _,
            (&raw mut bytes).cast(),
            CU_LAUNCH_PARAM_END_AS_INT as usize as _,
        ];
        let (kernel, buffer) = (self.handle as CUfunction, buffer.as_mut_ptr());
        // SAFETY: the driver takes a CUkernel as a CUfunction and only reads the parameter, which
        // the caller vouches for.
        unsafe { call!(stream.driver, cuLaunchKernelEx(&config, kernel, null_mut(), buffer)) }
    }
}
