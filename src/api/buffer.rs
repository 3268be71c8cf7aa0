//! Borrowed memory, on the host or on a GPU.

use super::foreign;
#[cfg(feature = "cuda")]
use cudarc::driver::{CudaSlice, CudaView, CudaViewMut};
use cudarc::driver::{CudaStream, DevicePtr, DevicePtrMut, SyncOnDrop};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A cudarc buffer that is read, whatever its element type.
pub(super) trait Readable: Sync {
    fn owner(&self) -> &Arc<CudaStream>;
    fn address<'a>(&'a self, stream: &'a CudaStream) -> (u64, SyncOnDrop<'a>);
}

/// A cudarc buffer that is written.
pub(super) trait Writable: Send + Sync {
    fn owner(&self) -> &Arc<CudaStream>;
    fn address<'a>(&'a mut self, stream: &'a CudaStream) -> (u64, SyncOnDrop<'a>);
}

#[derive(Clone, Copy)]
pub(super) enum Memory<'a> {
    Host(usize),
    /// A buffer, and the stream for the operations whose first source it is.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    Device(&'a dyn Readable, &'a Arc<CudaStream>),
    /// A device address that another library owns, and the stream that may use it.
    Foreign(usize, &'a foreign::Stream<'a>),
}

pub(super) enum MemoryMut<'a> {
    Host(usize),
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    Device(&'a mut dyn Writable),
    Foreign(usize),
}

impl<'a> Memory<'a> {
    pub fn on(self, stream: &'a Arc<CudaStream>) -> Memory<'a> {
        if let Memory::Device(buffer, _) = self { Memory::Device(buffer, stream) } else { self }
    }
}

impl MemoryMut<'_> {
    pub fn reborrow(&mut self) -> MemoryMut<'_> {
        match self {
            MemoryMut::Host(address) => MemoryMut::Host(*address),
            MemoryMut::Device(buffer) => MemoryMut::Device(*buffer),
            MemoryMut::Foreign(address) => MemoryMut::Foreign(*address),
        }
    }
}

/// Consecutive elements that an operation reads.
///
/// Functions take anything that converts into one: a reference to a slice, an array or a `Vec` on
/// the host, or to a `CudaSlice`, a `CudaView` or a `CudaViewMut` on a GPU.
#[derive(Clone, Copy)]
pub struct Signal<'a, T> {
    pub(super) memory: Memory<'a>,
    pub(super) length: usize,
    pub(super) elements: PhantomData<&'a [T]>,
}

/// Consecutive elements that an operation writes.
///
/// A mutable reference converts into one where a shared reference converts into a [`Signal`].
pub struct SignalMut<'a, T> {
    pub(super) memory: MemoryMut<'a>,
    pub(super) length: usize,
    pub(super) elements: PhantomData<&'a mut [T]>,
}

impl<'a, T> Signal<'a, T> {
    /// Makes the operations whose first source this is run on `stream`, rather than on the stream
    /// of the buffer. It has no effect on host memory.
    #[cfg(feature = "cuda")]
    pub fn on(self, stream: &'a Arc<CudaStream>) -> Self {
        Signal { memory: self.memory.on(stream), ..self }
    }
}

impl<T> fmt::Debug for Signal<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Signal").field("length", &self.length).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for SignalMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SignalMut").field("length", &self.length).finish_non_exhaustive()
    }
}

macro_rules! on_host {
    ($($buffer:ty $(, $length:ident)?;)*) => {$(
        impl<'a, T $(, const $length: usize)?> From<&'a $buffer> for Signal<'a, T> {
            fn from(buffer: &'a $buffer) -> Self {
                let memory = Memory::Host(buffer.as_ptr().expose_provenance());
                Signal { memory, length: buffer.len(), elements: PhantomData }
            }
        }

        impl<'a, T $(, const $length: usize)?> From<&'a mut $buffer> for SignalMut<'a, T> {
            fn from(buffer: &'a mut $buffer) -> Self {
                let length = buffer.len();
                let memory = MemoryMut::Host(buffer.as_mut_ptr().expose_provenance());
                SignalMut { memory, length, elements: PhantomData }
            }
        }
    )*};
}

on_host! { [T]; Vec<T>; [T; N], N; }

// Only cudarc's own buffers are taken. Its traits are safe to implement, so another type could
// report an address or a length that is not true.
macro_rules! on_device {
    (read $($buffer:ty),*; write $($mutable:ty),*) => {
        $(#[cfg(feature = "cuda")]
        impl<T: Send + Sync> Readable for $buffer {
            fn owner(&self) -> &Arc<CudaStream> {
                cudarc::driver::DeviceSlice::stream(self)
            }

            fn address<'a>(&'a self, stream: &'a CudaStream) -> (u64, SyncOnDrop<'a>) {
                DevicePtr::device_ptr(self, stream)
            }
        }

        #[cfg(feature = "cuda")]
        impl<'a, T: Send + Sync> From<&'a $buffer> for Signal<'a, T> {
            fn from(buffer: &'a $buffer) -> Self {
                let memory = Memory::Device(buffer, Readable::owner(buffer));
                Signal { memory, length: buffer.len(), elements: PhantomData }
            }
        })*

        $(#[cfg(feature = "cuda")]
        impl<T: Send + Sync> Writable for $mutable {
            fn owner(&self) -> &Arc<CudaStream> {
                Readable::owner(self)
            }

            fn address<'a>(&'a mut self, stream: &'a CudaStream) -> (u64, SyncOnDrop<'a>) {
                DevicePtrMut::device_ptr_mut(self, stream)
            }
        }

        #[cfg(feature = "cuda")]
        impl<'a, T: Send + Sync> From<&'a mut $mutable> for SignalMut<'a, T> {
            fn from(buffer: &'a mut $mutable) -> Self {
                let length = buffer.len();
                SignalMut { memory: MemoryMut::Device(buffer), length, elements: PhantomData }
            }
        })*
    };
}

on_device! {
    read CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>;
    write CudaSlice<T>, CudaViewMut<'_, T>
}
