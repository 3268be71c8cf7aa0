//! NVIDIA's DLLs in the folders that the loader searches before `PATH`.

use crate::check::Remark;
use crate::dependencies;
use crate::installation::REPLACED;
use crate::pe::Pe;
use anyhow::Result;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// NVIDIA's libnpps and libnppist in a folder, each with its major version.
pub fn in_folder(folder: &Path) -> Result<Vec<(PathBuf, u32)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some((name, major)) = dependencies::npp_library(&entry.file_name().to_string_lossy())
            && REPLACED.contains(&&*name)
            && !Pe::open(&entry.path())?.definitions()?.contains("rnppGetAbiName")
        {
            found.push((entry.path(), major));
        }
    }
    found.sort();
    Ok(found)
}

pub fn describe(files: &[PathBuf]) -> String {
    let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    format!(
        "Windows loads NVIDIA's {} before any DLL on PATH, so `rnpp run` cannot put rnpp in its \
         place; copy rnpp's DLL of the same name over each file",
        files.join(" and ")
    )
}

/// What `rnpp check` says of NVIDIA's DLLs beside a program.
pub fn remark(file: &Path, _: &Pe, _served: &BTreeSet<String>) -> Result<Option<Remark>> {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe")) {
        return Ok(None);
    }
    let rivals = in_folder(&dependencies::first_folders(file)?[0])?;
    let files: Vec<_> = rivals.into_iter().map(|(file, _)| file).collect();
    Ok((!files.is_empty()).then(|| Remark { text: describe(&files), is_fatal: false }))
}
