//! The memory that a function's pointers lead to, behind one interface.

use crate::skip::{Result, Skip};
use std::ops::Range;
use std::ptr;

/// A copy of a buffer has the same address as its original, modulo this. So both libraries meet
/// the same alignment.
const ALIGNMENT: u64 = 256;

pub trait Memory {
    /// Bytes of the tool's own, with any contents, which last as long as this value.
    fn allocate(&mut self, bytes: u64) -> Result<u64>;

    /// Fails unless all of `span` can be accessed.
    fn check(&self, span: Range<u64>) -> Result<()>;

    /// Copies in the order of the call's stream. Either side may be in host memory, which the
    /// copy has finished with when this returns.
    ///
    /// # Safety
    /// Both ranges are live, and `to` may be written.
    unsafe fn copy(&self, to: u64, from: u64, bytes: u64) -> Result<()>;

    /// Returns once the stream's earlier work has ended.
    fn wait(&self) -> Result<()>;

    /// Runs a library's function. Returns its time on the GPU in nanoseconds, if that is known.
    fn time(&mut self, function: &mut dyn FnMut()) -> Result<Option<u64>>;

    /// New bytes at an address that is aligned as `original` is.
    fn allocate_like(&mut self, original: u64, bytes: u64) -> Result<u64> {
        let start = self.allocate(bytes.checked_add(ALIGNMENT).ok_or(Skip::OutOfMemory)?)?;
        Ok(start + original.wrapping_sub(start) % ALIGNMENT)
    }

    /// # Safety
    /// The range is live.
    unsafe fn read(&self, span: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = zeros(span.end - span.start)?;
        // SAFETY: the range is live by this function's contract, and `bytes` is as long.
        unsafe { self.copy(bytes.as_mut_ptr() as u64, span.start, bytes.len() as u64)? };
        self.wait().and(Ok(bytes))
    }

    /// New bytes with these contents, aligned as `original` is.
    fn place(&mut self, original: u64, bytes: &[u8]) -> Result<u64> {
        let address = self.allocate_like(original, bytes.len() as u64)?;
        // SAFETY: the destination was just allocated for them.
        unsafe { self.copy(address, bytes.as_ptr() as u64, bytes.len() as u64)? };
        self.wait().and(Ok(address))
    }
}

/// Running out of memory skips a call, and does not abort the program.
pub fn zeros(count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(count as usize).map_err(|_| Skip::OutOfMemory)?;
    bytes.resize(count as usize, 0);
    Ok(bytes)
}

/// For the functions that write only to host memory, such as size queries.
#[derive(Default)]
pub struct Host(Vec<Vec<u8>>);

impl Memory for Host {
    fn allocate(&mut self, bytes: u64) -> Result<u64> {
        let mut block = zeros(bytes)?;
        let address = block.as_mut_ptr() as u64;
        self.0.push(block);
        Ok(address)
    }

    /// NPP's contract is all that there is to go by.
    fn check(&self, _: Range<u64>) -> Result<()> {
        Ok(())
    }

    unsafe fn copy(&self, to: u64, from: u64, bytes: u64) -> Result<()> {
        // SAFETY: by this function's contract.
        unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes as usize) };
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        Ok(())
    }

    fn time(&mut self, function: &mut dyn FnMut()) -> Result<Option<u64>> {
        function();
        Ok(None)
    }
}
