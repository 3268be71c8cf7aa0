//! `cargo xtask install`.

use crate::settings::{Settings, variable};
use crate::toolchain::Toolchain;
use crate::{files, stage};
use anyhow::{Result, ensure};
use std::fs;
use std::path::{self, PathBuf};
use xshell::cmd;

pub fn run(tools: &Toolchain, settings: &Settings) -> Result<()> {
    let (libdir, target) = (settings.libdir()?, target(settings)?);
    tools.use_any_nvcc()?;
    let abis = settings.abis(|| tools.default_abi_request())?;
    ensure!(
        fs::create_dir_all(&target).and_then(|()| tempfile::tempfile_in(&target)).is_ok(),
        "Cannot write to {}; set PREFIX to a folder of yours.",
        target.display()
    );
    if variable("CUDAARCHS").is_none() {
        choose_architectures(tools, settings.destdir().is_some());
    }

    // Nothing is installed until every ABI has been built.
    let tree = tempfile::tempdir()?;
    stage::run(tools, &abis, tree.path(), &libdir)?;
    files::merge(tree.path(), &target)?;
    let names: Vec<_> = abis.iter().map(|abi| abi.name).collect();
    println!("Installed {} in {}", names.join(" "), target.display());
    Ok(())
}

/// `DESTDIR/PREFIX`, as an absolute path.
fn target(settings: &Settings) -> Result<PathBuf> {
    let prefix = settings.prefix();
    let path = match settings.destdir() {
        Some(destdir) => destdir.join(prefix.strip_prefix("/").unwrap_or(&prefix)),
        None => prefix,
    };
    Ok(path::absolute(path)?.components().collect())
}

/// The driver would take seconds to compile PTX at a program's first call, so an install needs
/// machine code. One that is staged, or made without a GPU as in a container, may meet any GPU.
fn choose_architectures(tools: &Toolchain, is_staged: bool) {
    let query = cmd!(tools.shell, "nvidia-smi --query-gpu=compute_cap --format=csv,noheader");
    let gpus = query.ignore_stderr().read().unwrap_or_default();
    if gpus.starts_with(|first: char| first.is_ascii_digit()) && !is_staged {
        tools.shell.set_var("CUDAARCHS", "native");
        println!(
            "Building for this machine's GPUs. For an install that others share, set \
             CUDAARCHS=all-major."
        );
    } else {
        tools.shell.set_var("CUDAARCHS", "all-major");
        println!(
            "Building for every major GPU architecture, which takes about 14 minutes on two \
             cores. To build for fewer, set CUDAARCHS, such as to 90."
        );
    }
}
