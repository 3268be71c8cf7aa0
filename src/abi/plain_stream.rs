//! Finds the stream for functions without the `_Ctx` suffix, which the program sets by calling
//! libnppc's `nppSetStream`.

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
    // SAFETY: `nppGetStreamContext` has this signature in every release.
    Some(unsafe { mem::transmute::<NonNull<c_void>, Getter>(address) })
}

/// Finds `nppGetStreamContext` in a libnppc that the program was not linked with. The program may
/// `dlopen` one at any time, so a failed search is repeated whenever another library has been
/// loaded.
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
    // `dlopen` takes the dynamic loader's lock, so only the first search calls it speculatively.
    // Later searches call it only if some libnppc is already loaded.
    let may_exist = missed == 0 || platform::loaded_core_libraries().next().is_some();
    let getter = |library: Library| library.symbol(c"nppGetStreamContext");
    let found = may_exist.then(super::core_library).flatten().and_then(getter);
    match found {
        Some(address) => FOUND.store(address.as_ptr(), Release),
        None => LOADS_AT_LAST_MISS.store(loads, Relaxed),
    }
    found
}

/// Returns libnppc's stream context. Without a libnppc, it returns the null stream on device 0.
pub fn context() -> Result<NppStreamContext> {
    // SAFETY: the struct holds only integers and a raw pointer, for which zero is a valid value.
    let mut context: NppStreamContext = unsafe { mem::zeroed() };
    // SAFETY: the getter only writes one `NppStreamContext` through its argument.
    match getter().map_or(0, |getter| unsafe { getter(&mut context) }) {
        0.. => Ok(context),
        status => Err(Error::new(
            Fault::Driver,
            format_args!("libnppc's nppGetStreamContext returned {status}"),
        )),
    }
}
