//! The memory that a backend reads, behind one interface.

use crate::cu;
use crate::cuda::sys::CUDA_MEMCPY2D;
use crate::cuda::sys::CUmemorytype::CU_MEMORYTYPE_UNIFIED;
use crate::cuda::{Allocation, Stream};
use crate::library::Context;
use anyhow::{Result, ensure};
use std::alloc::{self, Layout};
use std::{env, ptr, slice};

/// What every block is aligned to, but those of a GiB or more on the host.
pub const ALIGNMENT: usize = 256;

pub type Side = (u64, usize);

pub trait Memory {
    /// The stream context for calls on this memory.
    fn context(&self) -> Context;

    /// A new block of zeros, or of anything on a GPU.
    fn reserve(&mut self, bytes: usize) -> Result<u64>;

    /// Ends the life of all blocks.
    fn clear(&mut self);

    /// # Safety
    /// The bytes lie within a live block.
    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()>;

    /// Reads after all earlier calls have ended.
    ///
    /// # Safety
    /// The bytes lie within a live block.
    unsafe fn read(&self, address: u64, bytes: usize) -> Result<Vec<u8>>;

    /// Copies rows between a block and the host. Each side is an address and a step.
    ///
    /// # Safety
    /// The rows of both sides are live.
    unsafe fn copy_rows(&self, to: Side, from: Side, row_bytes: usize, rows: usize) -> Result<()>;

    /// A new block with these contents.
    fn place(&mut self, bytes: &[u8]) -> Result<u64> {
        let address = self.reserve(bytes.len())?;
        // SAFETY: the block was just made for them.
        unsafe { self.write(address, bytes)? };
        Ok(address)
    }
}

/// Each block is an allocation of its own, so that valgrind sees past both its ends.
#[derive(Default)]
pub struct Host(Vec<(usize, Layout)>);

impl Drop for Host {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Memory for Host {
    /// Plausible for a GPU, since NVIDIA's NPP plans a launch even where it cannot make one.
    fn context(&self) -> Context {
        Context {
            multiprocessors: 64,
            threads_per_multiprocessor: 2048,
            threads_per_block: 1024,
            shared_bytes_per_block: 48 << 10,
            capability: [8, 0],
            ..Context::default()
        }
    }

    fn reserve(&mut self, bytes: usize) -> Result<u64> {
        // Only at the usual alignment do zeros that nobody touches cost nothing.
        let layout =
            Layout::from_size_align(bytes.max(1), if bytes < 1 << 30 { ALIGNMENT } else { 16 })?;
        // SAFETY: its size is not 0.
        let address = unsafe { alloc::alloc_zeroed(layout) } as usize;
        ensure!(address != 0, "there is no memory for {bytes} bytes");
        self.0.push((address, layout));
        Ok(address as u64)
    }

    fn clear(&mut self) {
        for (address, layout) in self.0.drain(..) {
            // SAFETY: `reserve` allocated it so.
            unsafe { alloc::dealloc(address as *mut u8, layout) };
        }
    }

    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        unsafe { ptr::copy(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        Ok(())
    }

    unsafe fn read(&self, address: u64, bytes: usize) -> Result<Vec<u8>> {
        // SAFETY: the caller vouches for the range.
        Ok(unsafe { slice::from_raw_parts(address as *const u8, bytes) }.to_vec())
    }

    unsafe fn copy_rows(&self, to: Side, from: Side, row_bytes: usize, rows: usize) -> Result<()> {
        for y in 0..rows {
            let [to, from] = [to, from].map(|(origin, step)| origin as usize + y * step);
            // SAFETY: the caller vouches for the rows.
            unsafe { ptr::copy(from as *const u8, to as *mut u8, row_bytes) };
        }
        Ok(())
    }
}

/// Device memory, copied in the order of one stream.
pub struct Device {
    pub stream: Stream,
    /// Blocks come from here while they fit, since allocating is slow and freeing synchronises.
    arena: Allocation,
    used: usize,
    separate: Vec<Allocation>,
}

impl Device {
    /// With `CONFORMANCE_SANITIZED` set, each block is an allocation of its own, so that
    /// compute-sanitizer sees a read past its end.
    pub fn new(stream: Stream) -> Result<Device> {
        let bytes = if is_sanitized() { 0 } else { 128 << 20 };
        Ok(Device::in_arena(stream, Allocation::new(bytes)?))
    }

    pub fn in_arena(stream: Stream, arena: Allocation) -> Device {
        Device { stream, arena, used: 0, separate: Vec::new() }
    }
}

pub fn is_sanitized() -> bool {
    env::var_os("CONFORMANCE_SANITIZED").is_some()
}

impl Memory for Device {
    fn context(&self) -> Context {
        self.stream.context
    }

    fn reserve(&mut self, bytes: usize) -> Result<u64> {
        if self.used + bytes < self.arena.bytes {
            let address = self.arena.address + self.used as u64;
            self.used += bytes.next_multiple_of(ALIGNMENT);
            return Ok(address);
        }
        self.separate.push(Allocation::new(bytes)?);
        Ok(self.separate[self.separate.len() - 1].address)
    }

    fn clear(&mut self) {
        self.used = 0;
        self.separate.clear();
    }

    unsafe fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        let stream = self.stream.handle();
        // SAFETY: the caller vouches for the range, and the driver has taken pageable bytes by
        // the time it returns.
        unsafe { cu!(cuMemcpyAsync(address, bytes.as_ptr() as u64, bytes.len(), stream)) };
        Ok(())
    }

    unsafe fn read(&self, address: u64, bytes: usize) -> Result<Vec<u8>> {
        let (mut copy, stream) = (vec![0u8; bytes], self.stream.handle());
        // SAFETY: the caller vouches for the range, and `copy` outlives the wait.
        unsafe { cu!(cuMemcpyAsync(copy.as_mut_ptr() as u64, address, bytes, stream)) };
        self.stream.wait()?;
        Ok(copy)
    }

    unsafe fn copy_rows(&self, to: Side, from: Side, row_bytes: usize, rows: usize) -> Result<()> {
        let copy = CUDA_MEMCPY2D {
            srcXInBytes: 0,
            srcY: 0,
            srcMemoryType: CU_MEMORYTYPE_UNIFIED,
            srcHost: ptr::null(),
            srcDevice: from.0,
            srcArray: ptr::null_mut(),
            srcPitch: from.1,
            dstXInBytes: 0,
            dstY: 0,
            dstMemoryType: CU_MEMORYTYPE_UNIFIED,
            dstHost: ptr::null_mut(),
            dstDevice: to.0,
            dstArray: ptr::null_mut(),
            dstPitch: to.1,
            WidthInBytes: row_bytes,
            Height: rows,
        };
        // SAFETY: the caller vouches for the rows, which outlive the wait.
        unsafe { cu!(cuMemcpy2DAsync_v2(&copy, self.stream.handle())) };
        self.stream.wait()
    }
}
