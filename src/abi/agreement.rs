//! Refuses every call from a program that was built for another ABI, whose lengths may have
//! another width and whose statuses other numbers.

use super::guard::say;
use super::types::NppLibraryVersion;
use super::{Error, NAME, NppStatus, Result};
use crate::linux::{self, Library, linked};
use once_cell::race::OnceBool;
use rnpp_catalog::Abi;
use std::ffi::{c_int, c_void};
use std::mem;
use std::ptr::NonNull;
use std::sync::Once;

/// Looks at the process in the first call. Later ones only read the verdict.
#[inline]
pub fn check() -> Result<()> {
    // Threads may race to the verdict: a lock held here could deadlock with the loader's.
    static AGREED: OnceBool = OnceBool::new();
    if AGREED.get_or_init(judge) {
        Ok(())
    } else {
        Err(Error::new(NppStatus::NPP_ERROR, "the program was built for another ABI"))
    }
}

#[cold]
fn judge() -> bool {
    let Some((evidence, theirs)) = disagreement() else { return true };
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        let remedy = theirs.map_or("rnpp has no ABI for it".into(), |abi| {
            format!("use rnpp's libraries for {}", abi.name)
        });
        let ours = NAME.to_string_lossy();
        say(format_args!(
            "this library is for {ours} but {evidence}, so every call fails; {remedy}"
        ));
    });
    false
}

/// What shows the program to be of another ABI, and that ABI.
fn disagreement() -> Option<(String, Option<Abi>)> {
    let ours = super::current();
    if let Some(address) = linked!(rnppProgramAbi) {
        // SAFETY: rnpp_abi.h defines the symbol as a constant int.
        let number = unsafe { address.cast::<c_int>().read() } as u32;
        let theirs = Abi::ALL.into_iter().find(|abi| abi.number() == number);
        let evidence = format!("the program was compiled with RNPP_ABI={number}");
        return (theirs != Some(ours)).then_some((evidence, theirs));
    }
    version_getters().into_iter().filter_map(release).find_map(|release| {
        let (theirs, (major, minor, patch)) = (Abi::of_release(release), release);
        let evidence = format!("the program's NPP is {major}.{minor}.{patch}");
        (theirs != Some(ours)).then_some((evidence, theirs))
    })
}

/// `nppGetLibVersion` of each libnppc whose callers can end up in this library.
fn version_getters() -> Vec<NonNull<c_void>> {
    let getter = |library: Library| library.symbol(c"nppGetLibVersion");
    let linked = linked!(nppGetLibVersion);
    let own_file = linux::file_of(judge as *const c_void).unwrap_or_default();
    if linux::is_called(&own_file, "libnpp") {
        // Under NVIDIA's soname the loader has matched the major version. Where that leaves two
        // ABIs, ask the libnppc that NVIDIA's own library would have brought in.
        let ambiguous = Abi::of_soname(super::current().soname_version()).count() > 1;
        let found = || super::core_library().and_then(getter).or(linked);
        return ambiguous.then(found).flatten().into_iter().collect();
    }
    let first = Library::program().and_then(|program| program.symbol(c"rnppGetAbiName"));
    if first.and_then(|address| linux::file_of(address.as_ptr())).as_ref() == Some(&own_file) {
        // Preloaded, it also takes the calls of plug-ins, whose libnppc the program does not see.
        let loaded = linux::loaded_libraries("libnppc.so");
        let loaded = loaded.iter().filter_map(|path| getter(Library::open(path).ok()?));
        return loaded.chain(linked).collect();
    }
    // A librnpp.so that was opened with RTLD_LOCAL takes none of NPP's calls. Anything else is a
    // file that rnpp was linked into statically.
    linked.filter(|_| !linux::is_called(&own_file, "librnpp")).into_iter().collect()
}

fn release(getter: NonNull<c_void>) -> Option<(u32, u32, u32)> {
    type Getter = unsafe extern "C" fn() -> *const NppLibraryVersion;
    // SAFETY: this is nppGetLibVersion's signature in every release, and its result is static.
    let version = unsafe { mem::transmute::<NonNull<c_void>, Getter>(getter)().as_ref()? };
    Some((version.major as u32, version.minor as u32, version.build as u32))
}
