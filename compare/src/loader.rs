//! Finds the two libraries' functions. No lock is held across a call into the dynamic loader,
//! because a library's constructor may call NPP while its thread holds the loader's own.

use crate::shapes::Context;
use crate::symbol::Symbol;
use anyhow::{Result, ensure};
use rnpp_catalog::Abi;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::{MaybeUninit, transmute};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Computes a value that is then kept. Threads that race each compute it, and none waits for that.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Option<T>) -> Option<&T> {
    cell.get().or_else(|| make().map(|value| cell.get_or_init(|| value)))
}

/// A handle that is never closed.
#[derive(Clone, Copy)]
pub struct Library(usize);

impl Library {
    pub fn open(path: impl AsRef<Path>) -> Result<Library> {
        let path = CString::new(path.as_ref().as_os_str().as_bytes())?;
        // SAFETY: the path is a C string, and names CUDA's driver, NVIDIA's NPP or rnpp.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) };
        // SAFETY: after a failed dlopen, dlerror returns this thread's message.
        let message = || unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy();
        ensure!(!handle.is_null(), "{}", message());
        Ok(Library(handle as usize))
    }

    fn loaded(path: &CStr) -> Option<Library> {
        // SAFETY: the path is a C string, and nothing new is loaded.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        (!handle.is_null()).then_some(Library(handle as usize))
    }

    /// This asks glibc's own `dlsym`. The one in `librnpp_run.so` would lead back to this library.
    pub fn find(self, name: &str) -> Option<usize> {
        type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;
        static DLSYM: OnceLock<usize> = OnceLock::new();
        let name = CString::new(name).ok()?;
        // SAFETY: glibc's dlsym has this type, the handles are live, and the names are C strings.
        unsafe {
            let libdl = || Library::open("libdl.so.2").ok();
            let dlsym = once(&DLSYM, || Some(libc::dlsym(libdl()?.0 as _, c"dlsym".as_ptr()) as _));
            let address = transmute::<usize, Lookup>(*dlsym?)(self.0, name.as_ptr());
            if address == 0 {
                // The program must not find this failure when it asks for its own.
                libc::dlerror();
            }
            (address != 0).then_some(address)
        }
    }

    pub fn is_rnpp(self) -> bool {
        self.find("rnppGetAbiName").is_some()
    }
}

/// The path of each loaded library.
fn loaded_files() -> Vec<CString> {
    unsafe extern "C" fn add(file: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the loader passes a live entry, which has a name, and the vector from below.
        unsafe { (*all.cast::<Vec<CString>>()).push(CStr::from_ptr((*file).dlpi_name).into()) };
        0
    }
    let mut all = Vec::<CString>::new();
    // SAFETY: the callback uses the vector only during this call.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut all).cast()) };
    all
}

/// The base address and the path of the loaded file that holds `address`.
fn file_of(address: usize) -> Option<(usize, CString)> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: when dladdr succeeds it has filled `info`, in which the name is a C string.
    unsafe {
        let info =
            (libc::dladdr(address as _, info.as_mut_ptr()) != 0).then(|| info.assume_init())?;
        Some((info.dli_fbase as usize, CStr::from_ptr(info.dli_fname).into()))
    }
}

/// What the program would have got for `name` without the preloaded library: the next definition
/// among the global ones, or else one in a library that the program has opened. The library that
/// has it stays loaded from then on.
fn programs(name: &str, accepts_rnpp: bool) -> Option<usize> {
    let own = file_of(file_of as *const () as usize)?.0;
    let checked = |address: usize| {
        let (base, path) = file_of(address)?;
        (base != own && (accepts_rnpp || !Library::loaded(&path)?.is_rnpp())).then_some(address)
    };
    let in_file = |path: &CString| {
        let library = Library::loaded(path)?;
        let found = library.find(name).and_then(checked);
        if found.is_none() {
            // SAFETY: this gives up only the reference that was just taken.
            unsafe { libc::dlclose(library.0 as _) };
        }
        found
    };
    let next = Library(libc::RTLD_NEXT as usize).find(name);
    // A program that links rnpp calls rnpp, even if it has opened NVIDIA's library too.
    next.map_or_else(|| loaded_files().iter().find_map(in_file), checked)
}

/// One NPP.
pub struct Npp {
    source: Source,
    addresses: Vec<AtomicUsize>,
}

pub enum Source {
    /// NVIDIA's, wherever the program has loaded it from.
    Program,
    Files(Vec<Library>),
}

impl Npp {
    pub fn new(source: Source) -> Npp {
        Npp { source, addresses: Symbol::all().map(|_| AtomicUsize::new(0)).collect() }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        match &self.source {
            Source::Program => programs(name, false),
            Source::Files(files) => files.iter().find_map(|file| file.find(name)),
        }
    }

    pub fn address(&self, symbol: Symbol) -> Option<usize> {
        let known = &self.addresses[symbol.0];
        if known.load(Relaxed) == 0 {
            known.store(self.find(symbol.name())?, Relaxed);
        }
        Some(known.load(Relaxed))
    }

    /// The release that NVIDIA's libnppc reports.
    pub fn release(&self) -> Option<(u32, u32, u32)> {
        type Getter = extern "C" fn() -> Option<&'static [u32; 3]>;
        // SAFETY: the function has this type in every release.
        let get = unsafe { transmute::<usize, Getter>(self.find("nppGetLibVersion")?) };
        get().map(|&release| release.into())
    }

    pub fn abi(&self) -> Option<Abi> {
        Abi::of_release(self.release()?)
    }

    /// The context of calls without `_Ctx`, or the status with which libnppc refuses to give it.
    pub fn plain_context(&self) -> Result<Context, i32> {
        type Getter = extern "C" fn(&mut Context) -> i32;
        static GETTER: OnceLock<usize> = OnceLock::new();
        let mut context = Context::default();
        let Some(&get) = once(&GETTER, || self.find("nppGetStreamContext")) else {
            return Ok(context);
        };
        // SAFETY: the function has this type in every release.
        let status = unsafe { transmute::<usize, Getter>(get) }(&mut context);
        if status < 0 { Err(status) } else { Ok(context) }
    }

    /// Whether this is rnpp, and runs its calls on the GPU.
    pub fn has_cuda_backend(&self) -> bool {
        static ANSWER: OnceLock<bool> = OnceLock::new();
        // SAFETY: the function has this type, and returns null or a static C string.
        let ask = || unsafe {
            let get = self.find("rnppGetBackendName")?;
            let name = transmute::<usize, extern "C" fn() -> *const c_char>(get)();
            (!name.is_null()).then(|| CStr::from_ptr(name) == c"cuda")
        };
        once(&ANSWER, ask) == Some(&true)
    }
}

/// Where a call goes if NVIDIA's NPP lacks it: to the program's own rnpp, if it has one.
pub fn any_definition(symbol: Symbol) -> Option<usize> {
    programs(symbol.name(), true)
}
