//! The DLLs that the loader would give a program or a DLL, by its standard search order.

use crate::pe::Pe;
use anyhow::Result;
use std::collections::VecDeque;
use std::env;
use std::path::{self, Path, PathBuf};

/// The variable that lists the folders in which the loader looks.
pub const SEARCH_PATH: &str = "PATH";

pub struct Dependency {
    /// The DLL's name, in lower case.
    pub soname: String,
    /// Nothing, if the loader cannot find it.
    pub path: Option<PathBuf>,
}

/// Whether a DLL of this name is one of NPP's own, NVIDIA's or rnpp's.
pub fn is_npp(name: &str) -> bool {
    npp_library(name).is_some()
}

/// The library and the major version that a name stands for: `npps64_13.dll` is libnpps 13.
pub fn npp_library(name: &str) -> Option<(String, u32)> {
    let name = name.to_lowercase();
    let (library, major) = name.strip_suffix(".dll")?.split_once("64_")?;
    library.starts_with("npp").then_some((format!("lib{library}"), major.parse().ok()?))
}

/// The folders that the loader searches before `PATH`, for the program `file`.
pub fn first_folders(file: &Path) -> Result<Vec<PathBuf>> {
    let own = path::absolute(file)?.parent().map(PathBuf::from);
    let system = system_root().into_iter().flat_map(|root| [root.join("System32"), root]);
    Ok(own.into_iter().chain(system).chain([env::current_dir()?]).collect())
}

fn system_root() -> Option<PathBuf> {
    env::var_os("SystemRoot").map(PathBuf::from)
}

/// Every DLL that the file needs, at any depth, but for those of Windows itself.
pub fn of(file: &Path) -> Result<Vec<Dependency>> {
    let mut folders = first_folders(file)?;
    folders.extend(env::split_paths(&env::var_os(SEARCH_PATH).unwrap_or_default()));
    // A 32-bit DLL of the same name is of no use to the program, and is common on PATH.
    let find = |name: &str| {
        let open = |path: PathBuf| Some((Pe::try_open(&path).ok()??, path));
        folders.iter().find_map(|folder| open(folder.join(name)))
    };
    let (mut all, mut wanted) = (Vec::<Dependency>::new(), VecDeque::new());
    wanted.extend(Pe::open(file)?.libraries()?);
    while let Some(soname) = wanted.pop_front() {
        // The loader maps these names to the system's DLLs, and they need have no file.
        let is_api_set = soname.starts_with("api-ms-") || soname.starts_with("ext-ms-");
        if is_api_set || all.iter().any(|known| known.soname == soname) {
            continue;
        }
        let found = find(&soname);
        if let Some((pe, path)) = &found {
            if !is_npp(&soname) && system_root().is_some_and(|root| path.starts_with(root)) {
                continue;
            }
            wanted.extend(pe.libraries()?);
        }
        // NVIDIA's libnpps 13 does not import libnppc, which is still what tells its ABI.
        if let Some((_, major)) = npp_library(&soname) {
            wanted.extend(Some(format!("nppc64_{major}.dll")).filter(|name| find(name).is_some()));
        }
        all.push(Dependency { soname, path: found.map(|(_, path)| path) });
    }
    Ok(all)
}
