//! Linux with glibc. Nothing here uses the heap, so it all works when memory has run out.

use crate::line::{Line, c_str};
use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

/// The CUDA driver. `libcuda.so` could be the toolkit's stub.
pub const DRIVER_LIBRARY: &CStr = c"libcuda.so.1";

/// The libnppc of this build's ABI.
pub const CORE_LIBRARY: &CStr = c_str(concat!("libnppc.so.", env!("RNPP_SONAME_VERSION"), "\0"));

/// A shared library that stays loaded for the life of the process.
#[derive(Clone, Copy)]
pub struct Library(NonNull<c_void>);

impl Library {
    /// Loads a library, or finds it among those loaded. The error is the loader's message.
    #[allow(clippy::result_large_err, reason = "a box could not be allocated")]
    pub fn open(name: &CStr) -> Result<Library, Line> {
        // SAFETY: the name is a C string, and rnpp opens only CUDA's and NPP's own libraries.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) };
        NonNull::new(handle).map(Library).ok_or_else(|| {
            // SAFETY: after a failed dlopen, dlerror returns this thread's message, never null.
            Line::new(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy())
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

/// Calls `visit` with each loaded file until it gives a value. It must not call the loader.
fn find_loaded<T>(mut visit: impl FnMut(&libc::dl_phdr_info) -> Option<T>) -> Option<T> {
    type Visit<'a> = &'a mut dyn FnMut(&libc::dl_phdr_info) -> bool;
    unsafe extern "C" fn each(info: *mut libc::dl_phdr_info, _: usize, data: *mut c_void) -> c_int {
        // SAFETY: the loader passes a live entry, and the closure from below.
        unsafe { (*data.cast::<Visit>())(&*info).into() }
    }
    let mut found = None;
    let mut until_found: Visit = &mut |info| {
        found = visit(info);
        found.is_some()
    };
    // SAFETY: the callback uses the closure only during this call.
    unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut until_found).cast()) };
    found
}

/// A number that grows whenever the process loads a library. It does not wait for one that loads.
pub fn loads() -> u64 {
    find_loaded(|info| Some(info.dlpi_adds)).unwrap_or_default()
}

/// Each libnppc that is loaded, of any version.
pub fn loaded_core_libraries() -> impl Iterator<Item = Library> {
    let nth = |mut skipped: usize| {
        let mut path = [0; libc::PATH_MAX as usize];
        find_loaded(|info| {
            // SAFETY: each entry has a name, which lives as long as the entry.
            let name = unsafe { CStr::from_ptr(info.dlpi_name) };
            file_name(name).starts_with(b"libnppc.so").then_some(())?;
            skipped = skipped.wrapping_sub(1);
            (skipped == usize::MAX).then_some(())?;
            path.get_mut(..name.count_bytes())?.copy_from_slice(name.to_bytes());
            Some(())
        })?;
        Library::open(CStr::from_bytes_until_nul(&path).ok()?).ok()
    };
    (0..).map_while(nth)
}

fn file_name(path: &CStr) -> &[u8] {
    path.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

/// The loaded file that holds `address`.
fn file_of(address: *const c_void) -> Option<libc::Dl_info> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: when dladdr succeeds it has filled `info`.
    unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init()) }
}

/// Whether the name of the file that holds this code starts with that of `library`, such as "npp".
pub fn own_file_is_called(library: &str) -> bool {
    // SAFETY: the name is a C string that lives as long as this code is loaded.
    let path = file_of(file_of as _).map(|info| unsafe { CStr::from_ptr(info.dli_fname) });
    let name = path.and_then(|path| file_name(path).strip_prefix(b"lib"));
    name.is_some_and(|name| name.starts_with(library.as_bytes()))
}

/// Whether `address` is in that file.
pub fn is_in_own_file(address: NonNull<c_void>) -> bool {
    let base = |address| file_of(address).map(|info| info.dli_fbase);
    base(address.as_ptr()) == base(file_of as _)
}

/// The value of an environment variable, which is empty if it is not set.
pub fn variable(name: &CStr) -> Line {
    // SAFETY: the name is a C string, and so is a value, which is copied at once.
    unsafe {
        let value = libc::getenv(name.as_ptr());
        Line::new(if value.is_null() { c"" } else { CStr::from_ptr(value) }.to_string_lossy())
    }
}

/// Host memory for the caller, or null if there is none. `alignment` is a power of two from 8 up.
pub fn allocate_aligned(bytes: usize, alignment: usize) -> *mut c_void {
    let mut address = ptr::null_mut();
    // SAFETY: it writes one address, and leaves it null if it fails.
    unsafe { libc::posix_memalign(&mut address, alignment, bytes) };
    address
}

/// # Safety
/// `address` came from [`allocate_aligned`], and nothing uses it afterwards.
pub unsafe fn free_aligned(address: *mut c_void) {
    // SAFETY: posix_memalign allocated it.
    unsafe { libc::free(address) }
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
        assert!(is_missing(absent, Library::open(absent).err().unwrap().text()));
        let not_elf = c"/dev/null";
        assert!(!is_missing(not_elf, Library::open(not_elf).err().unwrap().text()));
    }
}
