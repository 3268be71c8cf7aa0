//! The stream of a plain call, which the program sets in libnppc with `nppSetStream`.

use crate::abi::types::NppStreamContext;
use crate::abi::{self, Error, NppStatus, Result};
use crate::linux::linked;
use once_cell::sync::Lazy;
use std::ffi::{c_int, c_void};
use std::mem;
use std::ptr::NonNull;

type Getter = unsafe extern "C" fn(*mut NppStreamContext) -> c_int;

static GETTER: Lazy<Option<Getter>> = Lazy::new(|| {
    let loaded = || abi::core_library()?.symbol(c"nppGetStreamContext");
    let address = linked!(nppGetStreamContext).or_else(loaded)?;
    // SAFETY: this is nppGetStreamContext's signature in every release.
    Some(unsafe { mem::transmute::<NonNull<c_void>, Getter>(address) })
});

/// libnppc's context. Without a libnppc it is the null stream on the first device.
pub fn context() -> Result<NppStreamContext> {
    // SAFETY: the struct holds only integers and a raw pointer.
    let mut context: NppStreamContext = unsafe { mem::zeroed() };
    // SAFETY: the getter writes one context.
    match GETTER.map_or(0, |getter| unsafe { getter(&mut context) }) {
        0.. => Ok(context),
        status => Err(Error::new(
            NppStatus::NPP_CUDA_KERNEL_EXECUTION_ERROR,
            format_args!("libnppc's nppGetStreamContext returned {status}"),
        )),
    }
}
