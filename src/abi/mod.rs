//! The C side of the library: types, statuses and the guard around every call.
//!
//! What differs between NPP's releases is chosen at build time, by the `cfg` names that
//! `build.rs` sets.

mod agreement;
mod guard;
pub mod heap;
mod log;
mod status;
pub mod types;

pub use guard::{Error, Result, guard};
pub use status::NppStatus;

use crate::linux::Library;
use rnpp_catalog::Abi;
use std::ffi::CStr;

/// The name of this build's ABI.
pub const NAME: &CStr = c_str(concat!(env!("RNPP_ABI_NAME"), "\0"));

/// The ABI of this build.
pub const fn current() -> Abi {
    match usize::from_str_radix(env!("RNPP_ABI_INDEX"), 10) {
        Ok(index) => Abi::ALL[index],
        Err(_) => panic!("build.rs gives a number"),
    }
}

/// Loads the libnppc that belongs to this ABI, or finds it among the loaded libraries.
pub fn core_library() -> Option<Library> {
    const SONAME: &CStr = c_str(concat!("libnppc.so.", env!("RNPP_SONAME_VERSION"), "\0"));
    Library::open(SONAME).ok()
}

const fn c_str(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("one NUL, at the end"),
    }
}
