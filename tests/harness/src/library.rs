//! A loaded NPP, and calls into it.

use anyhow::{Context as _, Result, ensure};
use libloading::Library;
use rnpp_catalog::{Abi, Domain, Signature};
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::mem::{self, ManuallyDrop};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// `NppStreamContext`, declared apart from the library's so that a wrong layout there shows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub stream: usize,
    pub device: i32,
    pub multiprocessors: i32,
    pub threads_per_multiprocessor: i32,
    pub threads_per_block: i32,
    pub shared_bytes_per_block: usize,
    pub capability: [i32; 2],
    pub stream_flags: u32,
    pub reserved: i32,
}

/// rnpp or NVIDIA's NPP. It stays loaded until it is closed by name.
pub struct Npp {
    files: Vec<ManuallyDrop<Library>>,
    pub abi: Abi,
    /// Its name and version, or its name and backend.
    pub label: String,
}

/// The file name of the CUDA driver.
pub const DRIVER: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// The rnpp under test: `RNPP_LIBRARY`, or the one beside this program. On Windows it is a folder
/// with the DLLs of libnpps and libnppist.
pub fn rnpp_path() -> Result<PathBuf> {
    let beside = env::current_exe()?.with_file_name(if cfg!(windows) { "" } else { "librnpp.so" });
    Ok(env::var_os("RNPP_LIBRARY").map_or(beside, PathBuf::from))
}

fn rnpp_files(path: &Path) -> Result<Vec<PathBuf>> {
    match cfg!(windows) {
        true => ["npps", "nppist"].iter().map(|name| library_file(path, name)).collect(),
        false => Ok(vec![path.into()]),
    }
}

/// The folder of NVIDIA's libraries: `NPP_LIBRARY_DIR`, or the toolkit's if it has them.
pub fn nvidia_folder() -> Option<PathBuf> {
    let toolkit = || Some(PathBuf::from("/usr/local/cuda/lib64"));
    let installed = || toolkit().filter(|folder| library_file(folder, "nppc").is_ok());
    env::var_os("NPP_LIBRARY_DIR").map(PathBuf::from).or_else(installed)
}

fn library_file(folder: &Path, name: &str) -> Result<PathBuf> {
    let file = |major: &dyn Display| match cfg!(windows) {
        true => format!("{name}64_{major}.dll"),
        false => format!("lib{name}.so.{major}"),
    };
    let path = |abi: &Abi| folder.join(file(&abi.soname_version()));
    let found = Abi::ALL.iter().map(path).find(|path| path.exists());
    found.with_context(|| format!("{} has no {}", folder.display(), file(&'N')))
}

fn open(path: &Path) -> Result<ManuallyDrop<Library>> {
    // SAFETY: the file is an NPP, whose initialisers are sound.
    let library = unsafe { Library::new(path) };
    library.map(ManuallyDrop::new).with_context(|| format!("cannot load {}", path.display()))
}

impl Npp {
    /// rnpp, on the backend that the environment selects.
    pub fn rnpp(path: &Path) -> Result<Npp> {
        Npp::of_rnpp_files(&rnpp_files(path)?)
    }

    fn of_rnpp_files(paths: &[impl AsRef<Path>]) -> Result<Npp> {
        let files = paths.iter().map(|path| open(path.as_ref())).collect::<Result<_>>()?;
        let mut npp = Npp { files, abi: Abi::ALL[0], label: "rnpp".into() };
        npp.abi = Abi::named(&npp.text("rnppGetAbiName")?).context("an unknown ABI")?;
        Ok(npp)
    }

    /// rnpp with state of its own, as in a new process.
    pub fn fresh_rnpp() -> Result<Npp> {
        let mut copies = Vec::new();
        for file in rnpp_files(&rnpp_path()?)? {
            let copy = tempfile::NamedTempFile::new()?.into_temp_path();
            fs::copy(file, &copy).context("no librnpp.so: run `make build`")?;
            copies.push(copy);
        }
        Npp::of_rnpp_files(&copies)
    }

    /// NVIDIA's libnppc, and its libraries for `domains`.
    pub fn nvidia(folder: &Path, domains: &[Domain]) -> Result<Npp> {
        let name = |domain: &Domain| if *domain == Domain::Signal { "npps" } else { "nppist" };
        let names = ["nppc"].into_iter().chain(domains.iter().map(name));
        let files = names.map(|name| open(&library_file(folder, name)?)).collect::<Result<_>>()?;
        let mut npp = Npp { files, abi: Abi::ALL[0], label: String::new() };
        // SAFETY: it takes nothing, and returns a pointer to three static integers.
        let [major, minor, build] =
            unsafe { *(npp.function("nppGetLibVersion")?.call(0) as *const [u32; 3]) };
        npp.abi = Abi::of_release((major, minor, build)).context("an NPP older than 10")?;
        npp.label = format!("NPP {major}.{minor}.{build}");
        Ok(npp)
    }

    /// A library with some of NPP's symbols, in the newest ABI.
    pub fn imitation(path: &Path, label: &str) -> Result<Npp> {
        Ok(Npp { files: vec![open(path)?], abi: Abi::ALL[Abi::ALL.len() - 1], label: label.into() })
    }

    /// # Safety
    /// Nothing calls its functions afterwards.
    pub unsafe fn close(self) {
        self.files.into_iter().map(ManuallyDrop::into_inner).for_each(drop);
    }

    pub fn is_nvidia(&self) -> bool {
        self.label.starts_with("NPP")
    }

    pub fn has(&self, signature: &Signature) -> bool {
        signature.symbols().last().is_some_and(|symbol| self.function(&symbol).is_ok())
    }

    pub fn function(&self, symbol: &str) -> Result<Function> {
        // SAFETY: only the address is taken.
        let find = |file: &ManuallyDrop<Library>| unsafe {
            file.get::<usize>(symbol).ok().map(|found| *found)
        };
        self.files
            .iter()
            .find_map(find)
            .map(|address| Function { address })
            .context(format!("{} lacks {symbol}", self.label))
    }

    /// The result of one of rnpp's functions that return a name. Each file has its own state, such
    /// as its choice of backend, so all are asked, and must agree.
    pub fn text(&self, symbol: &str) -> Result<String> {
        let ask = |file: &ManuallyDrop<Library>| -> Result<String> {
            // SAFETY: these functions take nothing, and return null or a static C string.
            unsafe {
                let text = file.get::<extern "C" fn() -> *const c_char>(symbol)?();
                ensure!(!text.is_null(), "{symbol} failed; RNPP_LOG=error says why");
                Ok(CStr::from_ptr(text).to_str()?.into())
            }
        };
        let mut answers = self.files.iter().map(ask).collect::<Result<Vec<_>>>()?;
        answers.dedup();
        ensure!(answers.len() == 1, "the files' answers to {symbol} are {answers:?}");
        Ok(answers.remove(0))
    }
}

/// An exported function.
#[derive(Clone, Copy)]
pub struct Function {
    pub(crate) address: usize,
}

impl Function {
    /// Calls one that takes a pointer, an integer or nothing. [`crate::call`] serves the others.
    ///
    /// # Safety
    /// The argument is right for the function, as is the memory that it names.
    pub unsafe fn call(self, argument: u64) -> u64 {
        // SAFETY: on 64-bit Linux and Windows both words are registers, which a function may ignore.
        unsafe { mem::transmute::<usize, extern "C" fn(u64) -> u64>(self.address)(argument) }
    }
}
