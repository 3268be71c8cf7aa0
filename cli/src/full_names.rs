//! NVIDIA's full file names, such as `libnpps.so.13.1.0.59`. ManagedCuda opens one of these before
//! it tries the soname, so each that the loader could find gets a link to rnpp's library.

use crate::dependencies;
use crate::installation::{Libraries, REPLACED, STANDALONE};
use anyhow::{Context, Result};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

/// Returns the folder of the links, if any are needed.
pub fn cover(libraries: &Libraries, standalone: bool) -> Result<Option<PathBuf>> {
    let covered = REPLACED.iter().chain(STANDALONE.iter().filter(|_| standalone));
    let mut links = Vec::new();
    for entry in searched_folders()?.iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        let is_full = |library: &&&str| name.starts_with(&(libraries.soname(library) + "."));
        links.extend(covered.clone().find(is_full).map(|library| (libraries.file(library), name)));
    }
    if links.is_empty() {
        return Ok(None);
    }
    // The program outlives this command, so the links stay, in a folder for these targets alone.
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((&libraries.folder, standalone));
    let folder = path::absolute(cache()?)?.join(format!("full-names/{key:016x}"));
    make_links(&folder, &links).with_context(|| {
        format!("cannot make links in {}; set RNPP_CACHE to a folder of yours", folder.display())
    })?;
    Ok(Some(folder))
}

/// LD_LIBRARY_PATH and the system's own folder. The loader's cache holds no full names.
fn searched_folders() -> Result<Vec<PathBuf>> {
    let system = dependencies::of(&env::current_exe()?)?.into_iter().filter_map(|each| each.path);
    let system = system.filter_map(|library| Some(library.parent()?.into()));
    let chosen = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    Ok(env::split_paths(&chosen).chain(system).collect())
}

/// The folder that `ci/tool` uses too.
fn cache() -> Result<PathBuf> {
    let setting = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = || setting("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    setting("RNPP_CACHE")
        .or_else(|| Some(usual()?.join("rnpp")))
        .context("there is no home folder; set RNPP_CACHE to a folder of yours")
}

fn make_links(folder: &Path, links: &[(PathBuf, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    links.iter().try_for_each(|(target, name)| match symlink(target, folder.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        outcome => outcome,
    })
}
