//! The libraries that the loader would give a program or a library, as `ldd` lists them.

use crate::elf::Elf;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;

/// The variable that lists the folders in which the loader looks.
pub const SEARCH_PATH: &str = "LD_LIBRARY_PATH";

pub struct Dependency {
    pub soname: String,
    /// Nothing, if the loader cannot find it.
    pub path: Option<PathBuf>,
}

/// Whether a library of this name is one of NPP's own, NVIDIA's or rnpp's.
pub fn is_npp(name: &str) -> bool {
    name.starts_with("libnpp") || name.starts_with("librnpp")
}

/// The library and the major version that a soname stands for, such as libnpps and 13.
pub fn npp_library(soname: &str) -> Option<(String, u32)> {
    let [name, "so", major, ..] = soname.split('.').collect::<Vec<_>>()[..] else { return None };
    name.starts_with("libnpp").then_some((name.into(), major.parse().ok()?))
}

/// Every library that the ELF file needs, at any depth, in the loader's order.
pub fn of(file: &Path) -> Result<Vec<Dependency>> {
    let elf = Elf::open(file)?;
    if !elf.is_dynamic()? {
        return Ok(Vec::new());
    }
    // `$ORIGIN` is the real file's folder for a program, and a symlink's own for a library.
    let file = if elf.names_a_loader()? { file.canonicalize()? } else { path::absolute(file)? };
    let mut ldd = Command::new("ldd");
    ldd.arg(file).env("LC_ALL", "C").env_remove("LD_PRELOAD");
    let listing = ldd.output().context("cannot run ldd")?;
    let complaint = [&listing.stderr[..], &listing.stdout].concat();
    ensure!(listing.status.success(), "ldd says: {}", String::from_utf8_lossy(&complaint).trim());
    let mut all = Vec::<Dependency>::new();
    for each in listing.stdout.split(|&byte| byte == b'\n').filter_map(parse) {
        // A missing library is listed for each file that needs it.
        if !all.iter().any(|known| known.soname == each.soname && known.path == each.path) {
            all.push(each);
        }
    }
    Ok(all)
}

/// A line is `SONAME => PATH (ADDRESS)`, `SONAME => not found` or `PATH (ADDRESS)`.
fn parse(line: &[u8]) -> Option<Dependency> {
    let words: Vec<_> = line.trim_ascii().split(|&byte| byte == b' ').collect();
    let (last, words) = words.split_last()?;
    let join = |words: &[&[u8]]| PathBuf::from(OsStr::from_bytes(&words.join(&b' ')));
    let (name, path) = match words.iter().position(|word| word == b"=>") {
        Some(arrow) => {
            (join(&words[..arrow]), last.starts_with(b"(").then(|| join(&words[arrow + 1..])))
        }
        // The vDSO has this form too, and no file.
        None => (join(words), Some(Some(join(words)).filter(|path| path.is_file())?)),
    };
    Some(Dependency { soname: name.file_name()?.to_string_lossy().into(), path })
}
