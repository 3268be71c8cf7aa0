//! The C side of the library: types, statuses and the guard around every call.
//!
//! What differs between NPP's releases is chosen at build time, by the `cfg` names that
//! `build.rs` sets.

mod guard;
mod status;
pub mod types;

pub use guard::{Error, Result, guard};
pub use status::NppStatus;
use std::ffi::CStr;

/// The ABI of this build.
pub const NAME: &CStr = c_str(concat!(env!("RNPP_ABI_NAME"), "\0"));

/// The libnppc that belongs to this ABI.
pub const CORE_LIBRARY: &CStr = c_str(concat!("libnppc.so.", env!("RNPP_SONAME_VERSION"), "\0"));

const fn c_str(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("one NUL, at the end"),
    }
}
