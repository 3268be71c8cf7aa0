//! The NPP libraries that the loader would give a program, and their ABI.

use crate::dependencies::{self, Dependency, SEARCH_PATH};
use crate::installation::{REPLACED, names};
use anyhow::{Result, bail};
use libloading::Library;
use rnpp_catalog::Abi;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, c_char};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct LinkedNpp {
    /// The `N` of `libnpps.so.N`.
    pub major: Option<u32>,
    /// By name, such as `libnpps`.
    libraries: BTreeMap<String, Option<PathBuf>>,
}

impl LinkedNpp {
    pub fn of(program: &Path, dependencies: &[Dependency]) -> Result<LinkedNpp> {
        let (mut majors, mut libraries) = (BTreeSet::new(), BTreeMap::new());
        for Dependency { soname, path } in dependencies {
            if let Some((name, major)) = dependencies::npp_library(soname) {
                majors.insert(major);
                libraries.insert(name, path.clone());
            }
        }
        if majors.len() > 1 {
            bail!(
                "{} loads NPP of the versions {majors:?} at once, so no one ABI fits; put the \
                 folder of each one's ABI on {SEARCH_PATH}",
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
    #[cfg(unix)]
    pub fn has_replaced_libraries(&self) -> bool {
        REPLACED.iter().any(|library| self.libraries.contains_key(*library))
            && !REPLACED.iter().any(|library| self.lacks(library))
    }

    /// The files that the program would get for libnpps and libnppist.
    pub fn replaced_files(&self) -> impl Iterator<Item = &Path> {
        REPLACED.iter().filter_map(|library| self.libraries.get(*library)?.as_deref())
    }

    /// The ABIs that the program may have: one, if its soname or its libraries tell.
    fn candidates(&self) -> Result<Vec<Abi>> {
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

    /// The one ABI that fits the program and what the user asked for.
    pub fn choose_abi(&self, program: &Path, requested: Option<Abi>) -> Result<Abi> {
        let (program, candidates) = (program.display(), self.candidates()?);
        let choice = names(candidates.iter().copied(), " or ");
        match (requested, &candidates[..], self.major) {
            (Some(abi), ..) if candidates.contains(&abi) => Ok(abi),
            (Some(abi), ..) => {
                bail!(
                    "{program} loads an NPP of the ABI {choice}, not {}; change or drop --abi",
                    abi.name
                )
            }
            (None, &[abi], _) => Ok(abi),
            (None, _, Some(major)) => bail!(
                "the ABI of {program} is ambiguous: it links NPP {major}, which is not here to be \
                 asked; add --abi with {choice}, the last that is not newer than the program's CUDA"
            ),
            (None, _, None) => bail!(
                "{program} does not link NPP dynamically; if it opens NPP at run time, add --abi with \
                 {choice}, the last that is not newer than the program's CUDA"
            ),
        }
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
