//! Holds a stream with a running kernel until the host lets it go.

use anyhow::Result;
use rnpp_harness::cu;
use rnpp_harness::cuda::Stream;
use rnpp_harness::cuda::sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

/// Its kernel triggers its dependents at once, so a call that asked to start early would.
pub struct Gate {
    kernel: CUfunction,
    /// Pinned memory that the kernel polls.
    flag: *mut i32,
}

impl Gate {
    /// A closed gate in the current context.
    pub fn new() -> Result<Gate> {
        // On the heap, where it has the alignment that the driver wants.
        let image = include_bytes!(concat!(env!("OUT_DIR"), "/gated_copy.fatbin")).to_vec();
        let (mut module, mut kernel, mut flag) = (null_mut(), null_mut(), null_mut());
        // SAFETY: the image is a fatbin with this kernel, and the flag has room for an integer.
        unsafe {
            cu!(cuModuleLoadData(&mut module, image.leak().as_ptr().cast()));
            cu!(cuModuleGetFunction(&mut kernel, module, c"gated_copy".as_ptr()));
            cu!(cuMemAllocHost_v2(&mut flag, size_of::<i32>()));
            flag.cast::<i32>().write_volatile(0);
        }
        Ok(Gate { kernel, flag: flag.cast() })
    }

    /// Enqueues a kernel that waits for [`Gate::open`], and then copies.
    ///
    /// # Safety
    /// Both ranges are device memory.
    pub unsafe fn hold(&self, stream: &Stream, to: u64, from: u64, bytes: usize) -> Result<()> {
        // SAFETY: both ranges are device memory, and the flag outlives the kernel.
        unsafe { self.launch(stream, [to, from, bytes as u64, self.flag as u64], false) }
    }

    /// Enqueues a copy that asks to start before the kernel ahead of it ends, and never waits for
    /// that kernel, as some of CUB's kernels do.
    ///
    /// # Safety
    /// Both ranges are device memory.
    pub unsafe fn copy_early(
        &self,
        stream: &Stream,
        to: u64,
        from: u64,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: both ranges are device memory.
        unsafe { self.launch(stream, [to, from, bytes as u64, 0], true) }
    }

    unsafe fn launch(&self, stream: &Stream, mut words: [u64; 4], early: bool) -> Result<()> {
        let mut params = words.each_mut().map(|word| (&raw mut *word).cast::<c_void>());
        let mut attribute = CUlaunchAttribute {
            id: CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; 4],
            value: CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
        };
        let config = CUlaunchConfig {
            gridDimX: 1,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: 256,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: 0,
            hStream: stream.handle(),
            attrs: &mut attribute,
            numAttrs: (early && stream.context.capability[0] >= 9).into(),
        };
        // SAFETY: the words are the kernel's four parameters.
        unsafe { cu!(cuLaunchKernelEx(&config, self.kernel, params.as_mut_ptr(), null_mut())) };
        Ok(())
    }

    pub fn open(&self) {
        // SAFETY: the flag lives as long as this value.
        unsafe { self.flag.write_volatile(1) }
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.open();
        // SAFETY: this value owns the flag, and the driver waits for its readers before freeing it.
        unsafe { cuMemFreeHost(self.flag.cast()) };
    }
}
