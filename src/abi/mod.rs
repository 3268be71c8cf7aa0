//! The C side of the library: the exports, the checks of their arguments, and their statuses.
//!
//! What differs between NPP's releases is chosen at build time, by the `cfg` names that
//! `build.rs` sets.

mod agreement;
mod arguments;
mod backend;
mod call;
mod checks;
#[cfg(feature = "standalone")]
mod device;
mod exports;
mod guard;
mod kinds;
mod log;
mod memory;
mod plain_stream;
mod queries;
mod status;

use crate::line::c_str;
use crate::platform::{CORE_LIBRARY, Library};
use rnpp_catalog::Abi;
use std::ffi::CStr;

/// The name of this build's ABI.
const NAME: &CStr = c_str(concat!(env!("RNPP_ABI_NAME"), "\0"));

/// The ABI of this build.
const fn current() -> Abi {
    match usize::from_str_radix(env!("RNPP_ABI_INDEX"), 10) {
        Ok(index) => Abi::ALL[index],
        Err(_) => panic!("build.rs gives a number"),
    }
}

/// Loads the libnppc that belongs to this ABI, or finds it among the loaded libraries.
fn core_library() -> Option<Library> {
    Library::open(CORE_LIBRARY).ok()
}
