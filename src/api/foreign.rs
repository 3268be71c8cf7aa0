//! Memory and streams that another library owns. The Python module is built on this. It is not a
//! part of the crate's stable interface.
//!
//! An operation on such memory only enqueues its kernels, and may be captured in a graph. Ordering
//! it with other streams, and keeping the memory allocated, are left to the caller.

use super::buffer::{Memory, MemoryMut, Signal, SignalMut};
use std::marker::PhantomData;

/// A CUDA stream, and the allocator that serves it.
pub struct Stream<'a> {
    /// The `CUstream`. A default stream is that of the thread's current context.
    pub handle: usize,
    /// The ordinal of the stream's device.
    pub device: i32,
    /// Returns the address of this many bytes of scratch, aligned to 16, or none if it cannot.
    pub allocate: &'a (dyn Fn(usize) -> Option<usize> + Sync),
}

/// The `length` elements at `address`, on the device of `stream` or else on the host.
///
/// # Safety
/// The elements are aligned, and the stream is live. They, and all that the stream's allocator
/// returns, stay allocated until the operations that use them have run, in every replay of a graph
/// too. All signals of one operation have the same stream.
pub unsafe fn signal<'a, T>(
    address: usize,
    length: usize,
    stream: Option<&'a Stream<'a>>,
) -> Signal<'a, T> {
    let memory = stream.map_or(Memory::Host(address), |stream| Memory::Foreign(address, stream));
    Signal { memory, length, elements: PhantomData }
}

/// The same for a destination.
///
/// # Safety
/// As for [`signal`], and the elements may be written. They overlap no source, except that an
/// elementwise operation may read the very same elements.
pub unsafe fn signal_mut<'a, T>(
    address: usize,
    length: usize,
    stream: Option<&'a Stream<'a>>,
) -> SignalMut<'a, T> {
    let memory = stream.map_or(MemoryMut::Host(address), |_| MemoryMut::Foreign(address));
    SignalMut { memory, length, elements: PhantomData }
}
