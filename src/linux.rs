//! What is particular to Linux: the dynamic loader and weak symbols.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// A shared library that stays loaded for the life of the process.
#[derive(Clone, Copy)]
pub struct Library(NonNull<c_void>);

impl Library {
    /// Loads a library, or finds it among those loaded. The error is the loader's message.
    pub fn open(name: &CStr) -> Result<Library, String> {
        // SAFETY: the name is a C string, and rnpp opens only CUDA's and NPP's own libraries.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) };
        NonNull::new(handle).map(Library).ok_or_else(|| {
            // SAFETY: after a failed dlopen, dlerror returns this thread's message, never null.
            unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy().into()
        })
    }

    pub fn symbol(self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is never closed, and the name is a C string.
        NonNull::new(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) })
    }
}

/// Whether a message from [`Library::open`] means that there is no file called `name`, rather
/// than that the file or something it needs is broken.
pub fn is_missing(name: &CStr, message: &str) -> bool {
    // SAFETY: strerror returns a static C string for a known code, in the loader's language.
    let no_such_file = unsafe { CStr::from_ptr(libc::strerror(libc::ENOENT)) }.to_string_lossy();
    message.starts_with(&*name.to_string_lossy()) && message.ends_with(&*no_such_file)
}

// Stable Rust has no weak references, so the assembler stores one in a pointer.
std::arch::global_asm!(
    ".weak nppGetStreamContext",
    ".pushsection .data.rel.ro.rnpp_stream_getter,\"aw\"",
    ".balign 8",
    ".globl rnpp_stream_getter",
    ".hidden rnpp_stream_getter",
    "rnpp_stream_getter: .quad nppGetStreamContext",
    ".popsection",
);

/// `nppGetStreamContext`, if the program was linked with a libnppc, shared or static.
pub fn linked_stream_getter() -> Option<NonNull<c_void>> {
    unsafe extern "C" {
        static rnpp_stream_getter: Option<NonNull<c_void>>;
    }
    // SAFETY: the linker or the loader wrote the pointer before any of this library ran.
    unsafe { rnpp_stream_getter }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_library_is_told_from_a_broken_one() {
        let absent = c"libabsent.so.1";
        assert!(is_missing(absent, &Library::open(absent).err().unwrap()));
        let not_elf = c"/dev/null";
        assert!(!is_missing(not_elf, &Library::open(not_elf).err().unwrap()));
    }
}
