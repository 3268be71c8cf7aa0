//! The stream of a plain call, which the program sets in libnppc with `nppSetStream`.

use crate::error::{Error, Fault, Result};
use crate::platform::{self, Library, linked};
use crate::types::NppStreamContext;
use std::ffi::{c_int, c_void};
use std::mem;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

type Getter = unsafe extern "C" fn(*mut NppStreamContext) -> c_int;

fn getter() -> Option<Getter> {
    let address = linked!(nppGetStreamContext).or_else(loaded_getter)?;
    // SAFETY: this is nppGetStreamContext's signature in every release.
    Some(unsafe { mem::transmute::<NonNull<c_void>, Getter>(address) })
}

/// The getter of a libnppc that the program does not link. The program may open one at any time,
/// so while there is none, each newly loaded library calls for another look.
fn loaded_getter() -> Option<NonNull<c_void>> {
    static FOUND: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    static LOADS_AT_LAST_MISS: AtomicU64 = AtomicU64::new(0);
    if let Some(found) = NonNull::new(FOUND.load(Acquire)) {
        return Some(found);
    }
    let (loads, missed) = (platform::loads(), LOADS_AT_LAST_MISS.load(Relaxed));
    if loads == missed {
        return None;
    }
    // Opening a library waits for the loader, so only the first look does that on a chance.
    let may_exist = missed == 0 || platform::loaded_core_libraries().next().is_some();
    let getter = |library: Library| library.symbol(c"nppGetStreamContext");
    let found = may_exist.then(super::core_library).flatten().and_then(getter);
    match found {
        Some(address) => FOUND.store(address.as_ptr(), Release),
        None => LOADS_AT_LAST_MISS.store(loads, Relaxed),
    }
    found
}

/// libnppc's context. Without a libnppc it is the null stream on the first device.
pub fn context() -> Result<NppStreamContext> {
    // SAFETY: the struct holds only integers and a raw pointer.
    let mut context: NppStreamContext = unsafe { mem::zeroed() };
    // SAFETY: the getter writes one context.
    match getter().map_or(0, |getter| unsafe { getter(&mut context) }) {
        0.. => Ok(context),
        status => Err(Error::new(
            Fault::Driver,
            format_args!("libnppc's nppGetStreamContext returned {status}"),
        )),
    }
}
