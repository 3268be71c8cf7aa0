//! Functions that NPP lacks, declared in `rnpp.h`.

use crate::abi;
use crate::abi::backend::Backend;
use crate::abi::guard::guard;
use std::ffi::c_char;
use std::ptr;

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
