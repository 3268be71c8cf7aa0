//! Rejects every call from a program that was built for a different NPP ABI. Such a program may
//! pass lengths as a different integer type, and may expect different numbers for the statuses.

use super::NAME;
use super::log::say;
use crate::error::{Error, Fault, Result};
use crate::line::Line;
use crate::platform::{self, Library, linked};
use crate::types::NppLibraryVersion;
use once_cell::race::OnceBool;
use rnpp_catalog::Abi;
use std::ffi::{c_int, c_void};
use std::mem;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Returns an error if the program's ABI differs from this library's. The first call inspects the
/// process, and later calls use the cached answer.
#[inline]
pub fn check() -> Result<()> {
    static AGREED: OnceBool = OnceBool::new();
    if AGREED.get_or_init(judge) {
        Ok(())
    } else {
        Err(Error::new(Fault::Other, "the program was built for another ABI"))
    }
}

#[cold]
fn judge() -> bool {
    let Some((evidence, theirs)) = disagreement() else { return true };
    static SAID: AtomicBool = AtomicBool::new(false);
    if !SAID.swap(true, Relaxed) {
        let remedy = theirs.map_or(Line::new("rnpp has no ABI for it"), |abi| {
            Line::new(format_args!("use rnpp's libraries for {}", abi.name))
        });
        let (evidence, remedy) = (evidence.text(), remedy.text());
        let ours = NAME.to_string_lossy();
        say(format_args!(
            "this library is for {ours} but {evidence}, so every call fails; {remedy}"
        ));
    }
    false
}

/// If the program was built for a different ABI, returns a description of the evidence, and that
/// ABI if rnpp knows it.
fn disagreement() -> Option<(Line, Option<Abi>)> {
    let ours = super::current();
    if let Some(address) = linked!(rnppProgramAbi) {
        // SAFETY: `rnpp_abi.h` defines this symbol as a constant `int`.
        let number = unsafe { address.cast::<c_int>().read() } as u32;
        let theirs = Abi::ALL.into_iter().find(|abi| abi.number() == number);
        let evidence = Line::new(format_args!("the program was compiled with RNPP_ABI={number}"));
        return (theirs != Some(ours)).then_some((evidence, theirs));
    }
    find_among_version_getters(|getter| {
        let release = release(getter)?;
        let (theirs, (major, minor, patch)) = (Abi::of_release(release), release);
        let evidence = Line::new(format_args!("the program's NPP is {major}.{minor}.{patch}"));
        (theirs != Some(ours)).then_some((evidence, theirs))
    })
}

/// Calls `test` with the `nppGetLibVersion` of each libnppc whose users' calls can reach this
/// library, and returns the first result. Which ones those are depends on how rnpp was loaded.
fn find_among_version_getters<T>(test: impl Fn(NonNull<c_void>) -> Option<T>) -> Option<T> {
    let getter = |library: Library| library.symbol(c"nppGetLibVersion");
    let linked = linked!(nppGetLibVersion);
    if platform::own_file_is_called("npp") {
        // This library was loaded under NVIDIA's soname, so the dynamic loader has already matched
        // the major version. If two ABIs share that version, ask the libnppc that NVIDIA's own
        // library would have loaded.
        let ambiguous = Abi::of_soname(super::current().soname_version()).count() > 1;
        let found = || super::core_library().and_then(getter).or(linked);
        return ambiguous.then(found).flatten().and_then(test);
    }
    let first = Library::program().and_then(|program| program.symbol(c"rnppGetAbiName"));
    if first.is_some_and(platform::is_in_own_file) {
        // This library is in the global scope, as it is when preloaded. It then also receives the
        // calls of plug-ins, whose libnppc may not be visible to the main program.
        let loaded = platform::loaded_core_libraries().filter_map(getter);
        return loaded.chain(linked).find_map(test);
    }
    // A librnpp.so that was opened with RTLD_LOCAL intercepts no calls to NPP, so it needs no
    // check. In the remaining case, rnpp was linked statically into this file.
    linked.filter(|_| !platform::own_file_is_called("rnpp")).and_then(test)
}

fn release(getter: NonNull<c_void>) -> Option<(u32, u32, u32)> {
    type Getter = unsafe extern "C" fn() -> *const NppLibraryVersion;
    // SAFETY: `nppGetLibVersion` has this signature in every release, and it returns a pointer to
    // static data.
    let version = unsafe { mem::transmute::<NonNull<c_void>, Getter>(getter)().as_ref()? };
    Some((version.major as u32, version.minor as u32, version.build as u32))
}
