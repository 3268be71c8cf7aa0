//! Functions that NPP lacks, declared in `rnpp.h`.

use crate::abi;
use crate::abi::backend::Backend;
use crate::abi::guard::guard;
use crate::gpu;
use std::ffi::c_char;
use std::io::Write;
use std::{ptr, slice};

/// Returns "cuda" or "host", whichever serves this process, or NULL if neither can.
#[unsafe(no_mangle)]
pub extern "C" fn rnppGetBackendName() -> *const c_char {
    let mut name = ptr::null();
    guard("rnppGetBackendName", &mut || {
        name = Backend::get()?.name().as_ptr();
        Ok(())
    });
    name
}

/// Returns the name of the ABI that this library was built for, such as "cuda-12.4".
#[unsafe(no_mangle)]
pub extern "C" fn rnppGetAbiName() -> *const c_char {
    abi::NAME.as_ptr()
}

/// Writes lines of text about this machine's GPUs and their driver, as `rnpp info` prints them. They
/// are for people to read, and their wording may change. The text is cut to fit nBytes with its NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rnppGetDriverReport(hpText: *mut c_char, nBytes: usize) {
    if hpText.is_null() || nBytes == 0 || nBytes > isize::MAX as usize {
        return;
    }
    // SAFETY: the caller's buffer has this many bytes, which are initialised before they are borrowed.
    let mut text = unsafe {
        hpText.write_bytes(0, nBytes);
        slice::from_raw_parts_mut(hpText.cast::<u8>(), nBytes - 1)
    };
    guard("rnppGetDriverReport", &mut || {
        // Writing fails only if the text does not fit.
        let _ = write!(text, "{}", gpu::device::Report);
        Ok(())
    });
}
