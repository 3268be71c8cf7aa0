//! The counterpart of the image allocators.

use crate::abi::memory;
use std::ffi::c_void;

/// Releases memory from nppiMalloc, and ignores NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nppiFree(pData: *mut c_void) {
    // SAFETY: the caller passes null or a live allocation that it no longer uses.
    unsafe { memory::free("nppiFree", pData) }
}
