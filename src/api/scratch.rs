//! Working memory, which is kept between the calls on a stream.

use super::error::{Error, ErrorKind, Result};
use super::foreign;
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, result};
use std::sync::{Arc, Mutex, PoisonError};

/// The most allocations that are kept. The one that was used longest ago makes way.
const MOST_KEPT: usize = 32;

/// The largest allocation that is kept. It limits the memory that the crate holds on to.
const MOST_KEPT_BYTES: usize = 64 << 20;

/// Allocations that no call is using, each with its address. Kernels may still be queued on them,
/// so each serves only its own stream. A call takes one out, since two threads can share a stream.
static KEPT: Mutex<Vec<(CudaSlice<u8>, usize)>> = Mutex::new(Vec::new());

/// Uninitialised memory, aligned to 16 bytes.
pub struct Scratch {
    pub address: usize,
    host: Option<Vec<u128>>,
    device: Option<CudaSlice<u8>>,
}

impl Scratch {
    pub fn on_host(bytes: usize) -> Result<Scratch> {
        let mut host = Vec::<u128>::new();
        host.try_reserve_exact(bytes.div_ceil(size_of::<u128>()))
            .map_err(|error| Error::new(ErrorKind::OutOfMemory, error))?;
        let address = host.as_mut_ptr().expose_provenance();
        Ok(Scratch { address, host: Some(host), device: None })
    }

    pub fn on_device(stream: &Arc<CudaStream>, bytes: usize) -> Result<Scratch> {
        let (slice, address) =
            match (bytes <= MOST_KEPT_BYTES).then(|| take(stream, bytes)).flatten() {
                Some(kept) => kept,
                None => {
                    // SAFETY: no job takes its scratch to be initialised.
                    let slice = unsafe { stream.alloc::<u8>(bytes)? };
                    let address = slice.device_ptr(stream).0 as usize;
                    (slice, address)
                }
            };
        Ok(Scratch { address, host: None, device: Some(slice) })
    }

    /// Memory from the allocator of a foreign stream, which also frees it.
    pub fn borrowed(stream: &foreign::Stream, bytes: usize) -> Result<Scratch> {
        let address = (stream.allocate)(bytes).ok_or_else(|| {
            Error::new(ErrorKind::OutOfMemory, format_args!("no room for {bytes} bytes of scratch"))
        })?;
        Ok(Scratch { address, host: None, device: None })
    }

    /// The value at the start of the scratch. On a GPU this waits for the stream.
    ///
    /// # Safety
    /// A job has written an `R` there, or is queued to do so.
    pub unsafe fn fetch<R: Copy>(&self) -> Result<R> {
        if let Some(host) = &self.host {
            // SAFETY: the job has run, and no result is aligned to more than the scratch.
            return Ok(unsafe { host.as_ptr().cast::<R>().read() });
        }
        let Some(slice) = &self.device else {
            return Err(Error::new(ErrorKind::Unsupported, "a foreign stream is never waited for"));
        };
        let (stream, mut value) = (slice.stream(), [std::mem::MaybeUninit::<R>::uninit()]);
        // SAFETY: the copy follows the job on the stream. A copy to pageable memory has finished
        // when it returns, so the value is then initialised.
        unsafe {
            result::memcpy_dtoh_async(&mut value, self.address as u64, stream.cu_stream())?;
            stream.synchronize()?;
            Ok(value[0].assume_init())
        }
    }
}

/// Takes out an allocation of `stream` that is large enough. If there is none, this frees the
/// smaller ones, and those whose streams the program has dropped.
fn take(stream: &Arc<CudaStream>, bytes: usize) -> Option<(CudaSlice<u8>, usize)> {
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let suits = |slice: &CudaSlice<u8>| slice.stream() == stream && slice.len() >= bytes;
    if let Some(index) = kept.iter().rposition(|(slice, _)| suits(slice)) {
        return Some(kept.remove(index));
    }
    let is_stale = |own: &Arc<CudaStream>| own == stream || Arc::strong_count(own) == 1;
    let stale: Vec<_> = kept.extract_if(.., |(slice, _)| is_stale(slice.stream())).collect();
    drop(kept);
    free(stale, stream);
    None
}

/// Freeing may wait, so no lock is held. It may also make another context current.
fn free(slices: Vec<(CudaSlice<u8>, usize)>, current: &CudaStream) {
    for (slice, _) in slices {
        let context = slice.context().clone();
        context.record_err(context.bind_to_thread());
        drop(slice);
    }
    current.context().record_err(current.context().bind_to_thread());
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let Some(slice) = self.device.take().filter(|slice| slice.len() <= MOST_KEPT_BYTES) else {
            return;
        };
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let oldest = (kept.len() == MOST_KEPT).then(|| (kept.remove(0), slice.stream().clone()));
        kept.push((slice, self.address));
        drop(kept);
        if let Some((oldest, current)) = oldest {
            free(vec![oldest], &current);
        }
    }
}
