//! The NPP libraries that the loader would give a program, and their ABI.

use crate::installation::{REPLACED, names};
use anyhow::{Context, Result, bail};
use libloading::Library;
use rnpp_catalog::Abi;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every library that `program` needs, at any depth, by soname. One that is missing has no path.
pub fn dependencies(program: &Path) -> Result<BTreeMap<String, Option<PathBuf>>> {
    let mut ldd = Command::new("ldd");
    let listing =
        ldd.arg("--").arg(program).env("LC_ALL", "C").output().context("cannot run ldd")?;
    // A line is `SONAME => PATH (ADDRESS)` or `SONAME => not found`.
    let entry = |line: &[u8]| {
        let words: Vec<_> = line.trim_ascii().split(|&byte| byte == b' ').collect();
        let [soname, b"=>", path @ .., last] = &words[..] else { return None };
        let path = last.starts_with(b"(").then(|| OsStr::from_bytes(&path.join(&b' ')).into());
        Some((String::from_utf8_lossy(soname).into(), path))
    };
    Ok(listing.stdout.split(|&byte| byte == b'\n').filter_map(entry).collect())
}

#[derive(Default)]
pub struct LinkedNpp {
    /// The `N` of `libnpps.so.N`.
    pub major: Option<u32>,
    /// By name, such as `libnpps`.
    libraries: BTreeMap<String, Option<PathBuf>>,
}

impl LinkedNpp {
    pub fn of(program: &Path) -> Result<LinkedNpp> {
        let (mut majors, mut libraries) = (BTreeSet::new(), BTreeMap::new());
        for (soname, path) in dependencies(program)? {
            if let [name, "so", major, ..] = soname.split('.').collect::<Vec<_>>()[..]
                && name.starts_with("libnpp")
                && let Ok(major) = major.parse()
            {
                majors.insert(major);
                libraries.insert(name.into(), path);
            }
        }
        if majors.len() > 1 {
            bail!(
                "{} loads NPP of the versions {majors:?} at once, so no one ABI fits; put the \
                 folder of each one's ABI on LD_LIBRARY_PATH",
                program.display()
            );
        }
        Ok(LinkedNpp { major: majors.pop_first(), libraries })
    }

    /// Whether the program needs `library` and the loader cannot find it.
    pub fn lacks(&self, library: &str) -> bool {
        self.libraries.get(library) == Some(&None)
    }

    /// Whether the program links libnpps or libnppist, and has what it links.
    pub fn has_replaced_libraries(&self) -> bool {
        REPLACED.iter().any(|library| self.libraries.contains_key(*library))
            && !REPLACED.iter().any(|library| self.lacks(library))
    }

    /// The ABIs that the program may have: one, if its soname or its libraries tell.
    pub fn candidates(&self) -> Result<Vec<Abi>> {
        let Some(major) = self.major else { return Ok(Abi::ALL.into()) };
        let mut abis: Vec<_> = Abi::of_soname(major).collect();
        if abis.is_empty() {
            bail!("rnpp has no ABI for NPP {major}; it has {}", names(Abi::ALL.into_iter(), ", "));
        }
        if abis.len() > 1 {
            let found = ["libnppc"].iter().chain(&REPLACED);
            let mut found = found.filter_map(|library| self.libraries.get(*library)?.as_deref());
            if let Some(stated) = found.find_map(stated_abi) {
                abis.retain(|&abi| abi == stated);
            }
        }
        Ok(abis)
    }
}

/// What a libnppc or a library of rnpp's says that its ABI is.
fn stated_abi(path: &Path) -> Option<Abi> {
    // SAFETY: the program is about to load this library itself. Both functions have these
    // signatures in every release, and return static data, which is read before the library closes.
    unsafe {
        let library = Library::new(path).ok()?;
        if let Ok(name) = library.get::<unsafe extern "C" fn() -> *const c_char>("rnppGetAbiName") {
            return Abi::named(CStr::from_ptr(name()).to_str().ok()?);
        }
        let version = library.get::<unsafe extern "C" fn() -> *const [u32; 3]>("nppGetLibVersion");
        Abi::of_release((*version.ok()?().as_ref()?).into())
    }
}
