//! The description of a target, which the steps that stage, install and package read.

use crate::toolchain::Toolchain;
use crate::{demo, linux, windows};
use anyhow::{Context, Result};
use rnpp_catalog::{Abi, Library};
use std::env::consts::ARCH;
use std::path::Path;

pub struct Platform {
    /// The end of a package's name, such as `linux-x86_64`.
    pub name: String,
    /// The target to pass to cargo. It is `None` for the machine that runs the build.
    pub triple: Option<&'static str>,
    /// Fetches the compilers that build for the platform, and makes the toolchain use them.
    pub fetch_tools: fn(&mut Toolchain) -> Result<()>,
    /// The file name of the `rnpp` command.
    pub command: &'static str,
    /// The file name of the static library that cargo makes of the crate.
    pub crate_archive: &'static str,
    /// The file name of the shared library that holds both libnpps and libnppist.
    pub combined_library: &'static str,
    /// The file name under which programs load a shared library.
    pub library_name: fn(Library, Abi) -> String,
    /// Links all the libraries of an ABI from the crate's archive, into a folder.
    pub link: fn(&Toolchain, Abi, archive: &Path, folder: &Path) -> Result<()>,
    /// Links the example and writes its `run` script, as `demo::compile` describes.
    pub link_example:
        fn(&Toolchain, Abi, folder: &Path, libraries: &Path, run_path: &Path) -> Result<()>,
    /// Whether the tree has files for pkg-config.
    pub has_pkg_config: bool,
    /// The extension of a package's file name.
    pub package_extension: &'static str,
    /// Writes a package that holds a folder under its own name.
    pub pack: fn(folder: &Path, package: &Path) -> Result<()>,
}

/// The platforms that have a name.
pub fn all() -> Vec<Platform> {
    vec![
        old_linux("linux-x86_64", "x86_64-unknown-linux-gnu"),
        old_linux("linux-aarch64", "aarch64-unknown-linux-gnu"),
        windows::platform(),
    ]
}

/// The platform that `PLATFORM` or `--platform` names.
pub fn named(name: &str) -> Result<Platform> {
    let names = Vec::from_iter(all().into_iter().map(|platform| platform.name)).join(", ");
    let found = all().into_iter().find(|platform| platform.name == name);
    found.context(format!("There is no platform {name:?}; use one of {names}."))
}

/// Linux with glibc 2.17 or later, which is what NVIDIA's libraries need.
fn old_linux(name: &str, triple: &'static str) -> Platform {
    Platform {
        name: name.into(),
        triple: Some(triple),
        fetch_tools: linux::fetch_tools,
        ..native()
    }
}

/// The system, the processor, the compilers and the C library of the machine that runs the build.
pub fn native() -> Platform {
    if cfg!(windows) {
        return windows::platform();
    }
    Platform {
        name: format!("linux-{ARCH}"),
        triple: None,
        fetch_tools: |_| Ok(()),
        command: "rnpp",
        crate_archive: "librnpp.a",
        combined_library: "librnpp.so",
        library_name: |library, abi| format!("lib{}.so.{}", library.name(), abi.soname_version()),
        link: linux::link,
        link_example: demo::link_for_linux,
        has_pkg_config: true,
        package_extension: "tar.gz",
        pack: crate::files::write_tar_gz,
    }
}
