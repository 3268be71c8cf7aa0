//! Copies, links, locks and archives files.

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fs::{self, File};
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::Path;
use walkdir::WalkDir;

pub const DATA: u32 = 0o644;
pub const PROGRAM: u32 = 0o755;

/// Lets every user read what this process and its children create, whatever the caller's umask.
pub fn make_new_files_public() {
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
}

/// Waits for an exclusive lock on a file. Dropping the result releases it.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
    fs4::fs_std::FileExt::lock_exclusive(&file)?;
    Ok(file)
}

/// Copies a file to `to`, whose folder need not exist, and gives the copy a mode.
#[cfg_attr(windows, expect(unused_variables, reason = "its files have no modes"))]
pub fn install(from: &Path, to: &Path, mode: u32) -> Result<()> {
    fs::create_dir_all(to.parent().context("the destination has no folder")?)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
    #[cfg(unix)]
    fs::set_permissions(to, fs::Permissions::from_mode(mode))?;
    Ok(())
}

pub fn link(target: impl AsRef<Path>, link: &Path) -> Result<()> {
    symlink(target, link).with_context(|| format!("cannot make the link {}", link.display()))
}

/// Copies a tree over another. Files are replaced rather than overwritten, so that a running
/// program keeps the library that it has mapped.
pub fn merge(tree: &Path, into: &Path) -> Result<()> {
    for entry in WalkDir::new(tree) {
        let entry = entry?;
        let (from, to) = (entry.path(), into.join(entry.path().strip_prefix(tree)?));
        let copy = || {
            if entry.file_type().is_dir() {
                return fs::create_dir_all(&to);
            }
            if to.symlink_metadata().is_ok() {
                fs::remove_file(&to)?;
            }
            match entry.path_is_symlink() {
                true => symlink(fs::read_link(from)?, &to),
                false => fs::copy(from, &to).map(drop),
            }
        };
        copy().with_context(|| format!("cannot write {}", to.display()))?;
    }
    Ok(())
}

/// Archives a folder under its own name. The entries are sorted, and belong to root.
pub fn write_tar_gz(folder: &Path, package: &Path) -> Result<()> {
    let parent = folder.parent().context("the folder has no parent")?;
    let file = File::create(package).with_context(|| format!("cannot write {}", package.display()));
    let mut archive = tar::Builder::new(GzEncoder::new(file?, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.follow_symlinks(false);
    archive.sparse(false);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        archive.append_path_with_name(&path, path.strip_prefix(parent)?)?;
    }
    archive.into_inner()?.finish()?;
    Ok(())
}
