//! Finds the `RNPP_ABI` that a program was compiled with. `rnpp_abi.h` puts it into a section of its
//! own, because an export would stop MinGW from exporting a DLL's other symbols.

use super::api::*;
use super::module;
use std::ffi::{c_int, c_void};
use std::ptr::NonNull;

const SECTION: [u8; 8] = *b".rnpp\0\0\0";
const MOST_MODULES: usize = 1024;

/// The address of the executable's number, or else that of a DLL which was compiled for this
/// library's major version. A DLL of another version has other libraries.
pub fn program_abi() -> Option<NonNull<c_void>> {
    let (mut modules, mut bytes) = ([None; MOST_MODULES], 0);
    let room = size_of_val(&modules) as u32;
    // SAFETY: it writes no more than `room` bytes, and one count.
    unsafe { K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &mut bytes) };
    let major: c_int = env!("RNPP_SONAME_VERSION").parse().ok()?;
    // The executable is listed first.
    modules.into_iter().flatten().enumerate().find_map(|(index, listed)| {
        // This reference keeps another thread from unloading it. It stays if the number is returned.
        let held = module(FROM_ADDRESS, listed.as_ptr().cast())?;
        // SAFETY: the module is mapped.
        let found = unsafe { number_in(held).filter(|it| index == 0 || it.read() / 1000 == major) };
        if found.is_none() {
            // SAFETY: it gives back the reference from above.
            unsafe { FreeLibrary(held) };
        }
        found.map(NonNull::cast)
    })
}

/// The number in the module's section of that name, which an incremental link pads with zeros. The
/// offsets are those of the PE format.
///
/// # Safety
/// `module` is the address of a mapped image, whose headers the loader has checked.
unsafe fn number_in(module: NonNull<c_void>) -> Option<NonNull<c_int>> {
    // SAFETY: every read is within the headers, and a section is within the image.
    unsafe {
        let long = |at: usize| module.byte_add(at).cast::<u32>().read_unaligned() as usize;
        let short = |at: usize| long(at) & 0xffff;
        let header = long(0x3c);
        let (count, table) = (short(header + 6), header + 24 + short(header + 20));
        let is_ours = |&row: &usize| module.byte_add(row).cast::<[u8; 8]>().read() == SECTION;
        let row = (0..count).map(|index| table + 40 * index).find(is_ours)?;
        let (bytes, start) = (long(row + 8), module.byte_add(long(row + 12)).cast::<c_int>());
        (0..bytes / size_of::<c_int>()).map(|index| start.add(index)).find(|it| it.read() != 0)
    }
}
