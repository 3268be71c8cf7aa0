//! Loads a kernel, estimates its occupancy on a device, and launches it.

use super::Stream;
use super::driver::{Driver, call};
use super::module::Module;
use crate::error::Result;
use crate::heap;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::sys::*;
use once_cell::race::OnceBox;
use std::ffi::{CStr, c_void};
use std::ptr::{self, null_mut};

/// An entry point of a module.
pub struct Kernel {
    module: &'static Module,
    name: &'static CStr,
    /// The loaded kernel for each device ordinal. An entry is filled when the kernel is first
    /// loaded on that device.
    loaded: OnceBox<Vec<OnceBox<Loaded>>>,
}

/// The threads and the shared memory of each block in a launch.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub threads: u32,
    /// The bytes of dynamic shared memory, at most [`Loaded::most_shared_bytes`].
    pub shared_bytes: u32,
}

impl Block {
    pub const fn of(threads: u32) -> Block {
        Block { threads, shared_bytes: 0 }
    }
}

/// A kernel that has been loaded on one device, with its resource limits there.
pub(super) struct Loaded {
    /// The `CUkernel`.
    handle: usize,
    pub multiprocessors: u32,
    /// The size of the L2 cache.
    pub cache_bytes: u32,
    /// The most dynamic shared memory that a block can have.
    pub most_shared_bytes: u32,
    static_shared_bytes: u32,
    /// The shared memory that the driver reserves in each block for its own use.
    reserved_shared_bytes: u32,
    /// The capacity of one multiprocessor: how many threads of this kernel it can hold, given their
    /// registers, and how much shared memory it has.
    room: Block,
}

impl Kernel {
    pub const fn new(module: &'static Module, name: &'static CStr) -> Kernel {
        Kernel { module, name, loaded: OnceBox::new() }
    }

    /// Returns this kernel on the stream's device, and loads it first if necessary.
    pub(super) fn on(&self, stream: &Stream) -> Result<&Loaded> {
        let (Stream { driver, device, .. }, library) = (*stream, self.module.library);
        if self.loaded(device).is_none() || library.is_due(driver, device) {
            library.load(driver, device, Some(self))?;
        }
        Ok(self.loaded(device).expect("it has been loaded"))
    }

    pub(super) fn loaded(&self, device: CUdevice) -> Option<&Loaded> {
        self.loaded.get()?[device as usize].get()
    }

    /// Loads the kernel on `device` and queries its limits. Every step that could wait for running
    /// kernels happens here, so that no later call has to wait.
    pub(super) fn load(&self, driver: &Driver, device: CUdevice) -> Result<()> {
        let empty = || heap::listed(driver.multiprocessors.len(), |_| Ok(OnceBox::new()));
        let by_device = self.loaded.get_or_try_init(|| heap::boxed(empty()?))?;
        let loaded = || heap::boxed(self.prepare(driver, device)?);
        by_device[device as usize].get_or_try_init(loaded).map(drop)
    }

    fn prepare(&self, driver: &Driver, device: CUdevice) -> Result<Loaded> {
        let (library, mut kernel) = (self.module.handle(driver)?, null_mut());
        // SAFETY: the library is loaded and never unloaded, the name is NUL-terminated, and the
        // call only writes one handle to `kernel`.
        unsafe { call!(driver, cuLibraryGetKernel(&mut kernel, library, self.name.as_ptr()))? };
        let of_kernel = |attribute| {
            let mut value = 0;
            // SAFETY: `kernel` is a valid handle, and the call only writes one integer to `value`.
            unsafe { call!(driver, cuKernelGetAttribute(&mut value, attribute, kernel, device))? };
            Ok(value as u32)
        };
        let of_device = |attribute| driver.attribute(attribute, device).map(|value| value as u32);
        let registers = of_kernel(CU_FUNC_ATTRIBUTE_NUM_REGS)?.max(1).next_multiple_of(8);
        let by_registers =
            of_device(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)? / registers;
        let static_shared_bytes = of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?;
        let most_shared_bytes = of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?
            .saturating_sub(static_shared_bytes);
        let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        // SAFETY: `kernel` is a valid handle, and the value is within the device's own limit.
        unsafe {
            call!(driver, cuKernelSetAttribute(limit, most_shared_bytes as i32, kernel, device))?
        };
        Ok(Loaded {
            handle: kernel as usize,
            multiprocessors: driver.multiprocessors[device as usize],
            cache_bytes: of_device(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)?,
            most_shared_bytes,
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
    /// Estimates how many blocks of this size can be resident on the whole device at once. The
    /// driver's occupancy query is not used because it needs a current context, which the calling
    /// thread may lack.
    pub fn resident_blocks(&self, block: Block) -> u32 {
        let shared_bytes =
            block.shared_bytes + self.static_shared_bytes + self.reserved_shared_bytes;
        let by_shared = self.room.shared_bytes / shared_bytes.max(1);
        (self.room.threads / block.threads).min(by_shared).max(1) * self.multiprocessors
    }

    /// Enqueues the kernel on a stream of its device, in ordinary stream order.
    ///
    /// Programmatic dependent launch must not be used here, and no kernel may trigger it. The
    /// application's next kernel may be allowed to start early and never wait for our results.
    /// Also, a kernel that starts early and waits on the GPU takes multiprocessors from other
    /// streams.
    ///
    /// # Safety
    /// `params` must have the type of the kernel's only parameter, and the memory that it points to
    /// must be device memory that the kernel may access.
    pub unsafe fn launch<P>(
        &self,
        stream: &Stream,
        grid: [u32; 3],
        block: Block,
        params: &P,
    ) -> Result<()> {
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
        // The driver accepts the parameters faster as one packed buffer than as an array of
        // pointers.
        let mut bytes = size_of::<P>();
        let mut buffer: [*mut c_void; 5] = [
            CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT as usize as _,
            ptr::from_ref(params).cast_mut().cast(),
            CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT as usize as _,
            (&raw mut bytes).cast(),
            CU_LAUNCH_PARAM_END_AS_INT as usize as _,
        ];
        let (kernel, buffer) = (self.handle as CUfunction, buffer.as_mut_ptr());
        // SAFETY: the driver accepts a CUkernel in place of a CUfunction, and it only reads
        // `params`, which outlives the call. By this function's contract, `params` matches the
        // kernel and points to memory that it may access.
        unsafe { call!(stream.driver, cuLaunchKernelEx(&config, kernel, null_mut(), buffer)) }
    }
}
