//! The counterpart of the catalog's allocators.

use crate::abi::memory;
use std::ffi::c_void;

/// Releases memory from nppsMalloc, and ignores NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nppsFree(pValues: *mut c_void) {
    // SAFETY: the caller passes null or a live allocation that it no longer uses.
    unsafe { memory::free("nppsFree", pValues) }
}
