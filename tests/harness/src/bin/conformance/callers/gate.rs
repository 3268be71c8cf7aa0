//! Holds a stream with a running kernel until the host lets it go.

use anyhow::Result;
use rnpp_harness::cu;
use rnpp_harness::cuda::Stream;
use rnpp_harness::cuda::sys::{CUfunction, cuMemFreeHost};
use std::ffi::c_void;
use std::ptr::null_mut;

/// Whether the kernel lets a next one that asks to start early do so, while it waits.
#[derive(Clone, Copy)]
pub enum Next {
    Waits,
    StartsEarly,
}

pub struct Gate {
    kernel: CUfunction,
    /// Pinned memory that the kernel polls.
    flag: *mut i32,
    next: Next,
}

impl Gate {
    /// A closed gate in the current context.
    pub fn new(next: Next) -> Result<Gate> {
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
        Ok(Gate { kernel, flag: flag.cast(), next })
    }

    /// Enqueues a kernel that waits for [`Gate::open`], and then copies.
    ///
    /// # Safety
    /// Both ranges are device memory.
    pub unsafe fn hold(&self, stream: &Stream, to: u64, from: u64, bytes: usize) -> Result<()> {
        let mut words = [to, from, bytes as u64, self.flag as u64, self.next as u64];
        let mut params = words.each_mut().map(|word| (&raw mut *word).cast::<c_void>());
        // SAFETY: these are the kernel's five parameters, and the caller vouches for the ranges.
        unsafe {
            cu!(cuLaunchKernel(
                self.kernel,
                1,
                1,
                1,
                256,
                1,
                1,
                0,
                stream.handle(),
                params.as_mut_ptr(),
                null_mut()
            ));
        }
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
