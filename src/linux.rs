//! What is particular to Linux: the dynamic loader and weak symbols.

use std::ffi::{CStr, CString, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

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

    /// The program, with its linked and preloaded libraries.
    pub fn program() -> Option<Library> {
        // SAFETY: a null name loads nothing.
        NonNull::new(unsafe { libc::dlopen(ptr::null(), libc::RTLD_LAZY) }).map(Library)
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

/// The path of each loaded library whose file name starts with `prefix`.
pub fn loaded_libraries(prefix: &str) -> Vec<CString> {
    unsafe extern "C" fn note(info: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the loader passes a live entry with a C string, and the vector from below.
        unsafe { (*all.cast::<Vec<CString>>()).push(CStr::from_ptr((*info).dlpi_name).into()) };
        0
    }
    let mut all = Vec::<CString>::new();
    // SAFETY: the callback uses the vector only during this call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut all).cast()) };
    all.retain(|path| is_called(path, prefix));
    all
}

/// Whether the name of the file at `path` starts with `prefix`.
pub fn is_called(path: &CStr, prefix: &str) -> bool {
    let name = path.to_bytes().rsplit(|&byte| byte == b'/').next();
    name.is_some_and(|name| name.starts_with(prefix.as_bytes()))
}

/// The path of the loaded file that holds `address`.
pub fn file_of(address: *const c_void) -> Option<CString> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: when dladdr succeeds it has filled `info`, and the name is a C string.
    unsafe {
        let found = libc::dladdr(address, info.as_mut_ptr()) != 0;
        found.then(|| CStr::from_ptr(info.assume_init().dli_fname).into())
    }
}

/// The address of a symbol if the program was linked with it, from a shared or a static library.
macro_rules! linked {
    ($symbol:ident) => {{
        // Stable Rust has no weak references, so the assembler stores one in a pointer.
        mod weak {
            std::arch::global_asm!(
                concat!(".weak ", stringify!($symbol)),
                concat!(".pushsection .data.rel.ro.rnpp_weak_", stringify!($symbol), ",\"aw\""),
                ".balign 8",
                concat!(".globl rnpp_weak_", stringify!($symbol)),
                concat!(".hidden rnpp_weak_", stringify!($symbol)),
                concat!("rnpp_weak_", stringify!($symbol), ": .quad ", stringify!($symbol)),
                ".popsection",
            );
        }
        unsafe extern "C" {
            #[link_name = concat!("rnpp_weak_", stringify!($symbol))]
            static ADDRESS: Option<std::ptr::NonNull<std::ffi::c_void>>;
        }
        // SAFETY: the linker or the loader wrote the pointer before any of this library ran.
        unsafe { ADDRESS }
    }};
}
pub(crate) use linked;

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
