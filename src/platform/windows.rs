//! Windows 10 and later. The DLLs have no `DllMain` and no constructors, so loading one runs nothing
//! of rnpp's under the loader lock.

#[path = "windows/api.rs"]
mod api;
#[path = "windows/program_abi.rs"]
mod program_abi;
#[path = "windows/text.rs"]
mod text;

use crate::line::{Line, c_str};
use api::*;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull, null_mut};
use text::Text;

pub use program_abi::program_abi;

/// The CUDA driver.
pub const DRIVER_LIBRARY: &CStr = c"nvcuda.dll";

/// The libnppc of this build's ABI.
pub const CORE_LIBRARY: &CStr = c_str(concat!("nppc64_", env!("RNPP_SONAME_VERSION"), ".dll\0"));

const MISSING: &str = "the file was not found";

/// A DLL that stays loaded for the life of the process.
#[derive(Clone, Copy)]
pub struct Library(NonNull<c_void>);

impl Library {
    /// Loads the driver from the system folder alone. Any other DLL is found among those loaded,
    /// beside this one, beside the program, in the system folder or on `PATH`. The current folder
    /// is not searched, because anyone may have left a file there.
    #[allow(clippy::result_large_err, reason = "a box could not be allocated")]
    pub fn open(name: &CStr) -> Result<Library, Line> {
        let (shown, name) = (name.to_string_lossy(), Text::of(name));
        let path = if name == Text::of(DRIVER_LIBRARY) {
            // The driver keeps pointers into the embedded kernels, so FreeLibrary must not unmap them.
            module(PIN | FROM_ADDRESS, own_module as _);
            system_folder().and_then(|folder| file_in(folder.units(), &name))
        } else if let Some(loaded) = module(PIN, name.as_ptr()) {
            return Ok(Library(loaded));
        } else {
            search(&name)
        };
        let path = path.ok_or_else(|| Line::new(format_args!("{shown}: {MISSING}")))?;
        // SAFETY: the path ends in a NUL, and rnpp opens only CUDA's and NPP's own libraries.
        let handle = unsafe { LoadLibraryExW(path.as_ptr(), null_mut(), SEARCH_SAFE_FOLDERS) };
        let code = GetLastError();
        let failure = || Line::new(format_args!("cannot load {path}: Windows error {code}"));
        handle.map(Library).ok_or_else(failure)
    }

    /// The program's executable.
    pub fn program() -> Option<Library> {
        module(UNCHANGED_COUNT, ptr::null()).map(Library)
    }

    pub fn symbol(self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the module is never freed, and the name is a C string.
        unsafe { GetProcAddress(self.0, name.as_ptr()) }
    }
}

/// Whether a message from [`Library::open`] means that there is no file called `name`, rather
/// than that the file or something it needs is broken.
pub fn is_missing(name: &CStr, message: &str) -> bool {
    message.starts_with(&*name.to_string_lossy()) && message.ends_with(MISSING)
}

fn search(name: &Text) -> Option<Text> {
    let beside = |module| file_in(split_path(path_of(module)?.units()).0, name);
    let on_path = || {
        let folders = value_of(c"PATH")?;
        folders.split(|&unit| unit == b';'.into()).find_map(|folder| file_in(folder, name))
    };
    beside(own_module())
        .or_else(|| beside(None))
        .or_else(|| file_in(system_folder()?.units(), name))
        .or_else(on_path)
}

/// The path of `name` in an absolute `folder`, if there is such a file.
fn file_in(folder: &[u16], name: &Text) -> Option<Text> {
    let [colon, slash, backslash] = [b':', b'/', b'\\'].map(u16::from);
    let folder = folder.iter().map(|&unit| if unit == slash { backslash } else { unit });
    let folder = folder.filter(|&unit| unit != b'"'.into());
    let path = Text::collect(folder.chain([backslash]).chain(name.units().iter().copied()))?;
    let is_absolute =
        path.units().starts_with(&[backslash; 2]) || path.units().get(1) == Some(&colon);
    // SAFETY: the path ends in a NUL.
    (is_absolute && unsafe { GetFileAttributesW(path.as_ptr()) } != NO_ATTRIBUTES).then_some(path)
}

/// The folder and the name of a file.
fn split_path(path: &[u16]) -> (&[u16], &[u16]) {
    let last = path.iter().rposition(|&unit| unit == b'\\'.into());
    last.map_or((&[], path), |at| (&path[..at], &path[at + 1..]))
}

fn system_folder() -> Option<Text> {
    // SAFETY: it writes no more than `room` units.
    Text::fill(|buffer, room| unsafe { GetSystemDirectoryW(buffer, room) })
}

/// The file of a module, or with `None` that of the program.
fn path_of(module: Module) -> Option<Text> {
    // SAFETY: it writes no more than `room` units.
    Text::fill(|buffer, room| unsafe { GetModuleFileNameW(module, buffer, room) })
}

/// A loaded module, by its name or with `FROM_ADDRESS` by an address within it.
fn module(flags: u32, key: *const u16) -> Module {
    let mut found = None;
    // SAFETY: each caller passes null, a name that ends in a NUL, or an address that is not read.
    unsafe { GetModuleHandleExW(flags, key, &mut found) };
    found
}

fn own_module() -> Module {
    module(UNCHANGED_COUNT | FROM_ADDRESS, own_module as _)
}

/// A number that is never 0, and grows when the process loads the libnppc of this ABI.
pub fn loads() -> u64 {
    1 + loaded_core_libraries().count() as u64
}

/// The libnppc of this ABI, if it is loaded. A DLL never gets the calls meant for another name.
pub fn loaded_core_libraries() -> impl Iterator<Item = Library> {
    module(PIN, Text::of(CORE_LIBRARY).as_ptr()).map(Library).into_iter()
}

/// Whether the name of the file that holds this code starts with `library`, such as "npp".
pub fn own_file_is_called(library: &str) -> bool {
    path_of(own_module()).is_some_and(|path| {
        let name = split_path(path.units()).1.iter().take(library.len());
        name.map(|&unit| u8::try_from(unit).unwrap_or(0).to_ascii_lowercase()).eq(library.bytes())
    })
}

/// Whether `address` is in that file.
pub fn is_in_own_file(address: NonNull<c_void>) -> bool {
    module(UNCHANGED_COUNT | FROM_ADDRESS, address.as_ptr().cast()) == own_module()
}

/// The value of an environment variable, which is empty if it is not set.
pub fn variable(name: &CStr) -> Line {
    let name = Text::of(name);
    // SAFETY: the name ends in a NUL, and it writes no more than `room` units.
    let value =
        Text::fill(|buffer, room| unsafe { GetEnvironmentVariableW(name.as_ptr(), buffer, room) });
    value.map_or(Line::new(""), Line::new)
}

/// The same for a value of any length. It is `None` if there is no memory for it.
fn value_of(name: &CStr) -> Option<Vec<u16>> {
    const LONGEST: u32 = 32_768;
    let (name, mut value) = (Text::of(name), Vec::new());
    value.try_reserve_exact(LONGEST as usize).ok()?;
    value.resize(LONGEST as usize, 0);
    // SAFETY: the name ends in a NUL, and the buffer has that many units.
    let length = unsafe { GetEnvironmentVariableW(name.as_ptr(), value.as_mut_ptr(), LONGEST) };
    value.truncate(length as usize);
    Some(value)
}

/// Host memory for the caller, or null if there is none. `alignment` is a power of two from 8 up.
pub fn allocate_aligned(bytes: usize, alignment: usize) -> *mut c_void {
    // SAFETY: the alignment is a power of two.
    unsafe { libc::aligned_malloc(bytes, alignment) }
}

/// # Safety
/// `address` came from [`allocate_aligned`], and nothing uses it afterwards.
pub unsafe fn free_aligned(address: *mut c_void) {
    // SAFETY: `_aligned_malloc` allocated it, and all the DLLs use the process's heap.
    unsafe { libc::aligned_free(address) }
}

/// The address of a symbol if the program was linked with it. Windows has no weak imports, so
/// libnppc's functions are always looked up in the DLL.
macro_rules! linked {
    (rnppProgramAbi) => {
        $crate::platform::program_abi()
    };
    ($symbol:ident) => {
        None::<std::ptr::NonNull<std::ffi::c_void>>
    };
}
pub(crate) use linked;
