//! libnppc. The link of that library takes the prefix off these names; under their
//! own names they would capture the other libraries' weak references to NVIDIA's.

use crate::abi::guard::guard;
use crate::abi::status::NppStatus;
use crate::abi::{self, device};
use crate::error::{Error, Fault, Result};
use crate::types::cudaStream_t;
use crate::types::{NppLibraryVersion, NppStreamContext};
use std::ffi::{c_char, c_int, c_uint};

/// Returns the first NPP release that has this library's ABI.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetLibVersion() -> *const NppLibraryVersion {
    static VERSION: NppLibraryVersion = {
        let (major, minor, build) = abi::current().first_release;
        NppLibraryVersion { major: major as c_int, minor: minor as c_int, build: build as c_int }
    };
    &VERSION
}

/// Sets the stream of this thread's calls without _Ctx.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppSetStream(hStream: cudaStream_t) -> NppStatus {
    guard("nppSetStream", &mut || {
        device::PLAIN_STREAM.set(hStream);
        Ok(())
    })
}

/// Returns the stream of this thread's calls without _Ctx, which is the null stream until it is set.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetStream() -> cudaStream_t {
    device::PLAIN_STREAM.get()
}

/// Writes the context of the stream that nppGetStream returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rnpp_standalone_nppGetStreamContext(
    pNppStreamContext: *mut NppStreamContext,
) -> NppStatus {
    guard("nppGetStreamContext", &mut || {
        check_places(&[pNppStreamContext])?;
        // SAFETY: it is not null, so by NPP's contract it is host memory of this type.
        unsafe { pNppStreamContext.write_unaligned(device::plain_context()?) };
        Ok(())
    })
}

/// Returns the count of multiprocessors on the device of nppGetStream's stream, or 0 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetStreamNumSMs() -> c_uint {
    ask("nppGetStreamNumSMs", 0, || Ok(device::plain_context()?.nMultiProcessorCount as c_uint))
}

/// Returns the most threads on a multiprocessor of that stream's device, or 0 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetStreamMaxThreadsPerSM() -> c_uint {
    ask("nppGetStreamMaxThreadsPerSM", 0, || {
        Ok(device::plain_context()?.nMaxThreadsPerMultiProcessor as c_uint)
    })
}

/// Returns the count of multiprocessors on the current device, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetGpuNumSMs() -> c_int {
    ask("nppGetGpuNumSMs", -1, || Ok(device::current()?.multiprocessors))
}

/// Returns the most threads in a block on the current device, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetMaxThreadsPerBlock() -> c_int {
    ask("nppGetMaxThreadsPerBlock", -1, || Ok(device::current()?.block_threads))
}

/// Returns the most threads on a multiprocessor of the current device, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetMaxThreadsPerSM() -> c_int {
    ask("nppGetMaxThreadsPerSM", -1, || Ok(device::current()?.multiprocessor_threads))
}

/// Writes those three numbers of the current device and returns 0, or returns -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rnpp_standalone_nppGetGpuDeviceProperties(
    pMaxThreadsPerSM: *mut c_int,
    pMaxThreadsPerBlock: *mut c_int,
    pNumberOfSMs: *mut c_int,
) -> c_int {
    ask("nppGetGpuDeviceProperties", -1, || {
        check_places(&[pMaxThreadsPerSM, pMaxThreadsPerBlock, pNumberOfSMs])?;
        let device = device::current()?;
        // SAFETY: none is null, so by NPP's contract each points at a host integer.
        unsafe {
            pMaxThreadsPerSM.write_unaligned(device.multiprocessor_threads);
            pMaxThreadsPerBlock.write_unaligned(device.block_threads);
            pNumberOfSMs.write_unaligned(device.multiprocessors);
        }
        Ok(0)
    })
}

/// Returns the name of the current device, or "n/a" on failure.
#[unsafe(no_mangle)]
pub extern "C" fn rnpp_standalone_nppGetGpuName() -> *const c_char {
    ask("nppGetGpuName", c"n/a", || Ok(device::current()?.name())).as_ptr()
}

/// Runs a getter that has no status, and so answers `failure` if it fails.
fn ask<T>(symbol: &str, failure: T, getter: impl Fn() -> Result<T>) -> T {
    let mut answer = failure;
    guard(symbol, &mut || getter().map(|value| answer = value));
    answer
}

fn check_places<T>(places: &[*mut T]) -> Result<()> {
    if places.iter().any(|place| place.is_null()) {
        return Err(Error::new(Fault::HostPointer, "an output is null"));
    }
    Ok(())
}
