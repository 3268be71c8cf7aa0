//! What to install and where. Each option has an environment variable, which is how make passes it.

use anyhow::{Context, Result, ensure};
use rnpp_catalog::Abi;
use std::env;
use std::ffi::OsString;
use std::path::{self, Component, PathBuf};

#[derive(clap::Args)]
pub struct Settings {
    /// An ABI's name, or all [default: $ABI; or else that of `build` for install, all for package]
    #[arg(long)]
    abi: Option<String>,
    /// The root of the installed tree [default: $PREFIX, or else /usr/local]
    #[arg(long)]
    prefix: Option<PathBuf>,
    /// The libraries' folder, relative to the prefix or inside it [default: $LIBDIR, or else lib]
    #[arg(long)]
    libdir: Option<PathBuf>,
    /// A folder to put before the prefix; for package, that of the archives [default: $DESTDIR]
    #[arg(long)]
    destdir: Option<PathBuf>,
}

impl Settings {
    /// The ABIs that the option, `ABI` or else `default` names.
    pub fn abis(&self, default: impl FnOnce() -> Result<String>) -> Result<Vec<Abi>> {
        let request = self.abi.clone().or_else(|| text_variable("ABI")).map_or_else(default, Ok)?;
        Ok(if request == "all" { Abi::ALL.into() } else { vec![parse_abi(&request)?] })
    }

    pub fn prefix(&self) -> PathBuf {
        path_setting(&self.prefix, "PREFIX").unwrap_or("/usr/local".into())
    }

    pub fn destdir(&self) -> Option<PathBuf> {
        path_setting(&self.destdir, "DESTDIR")
    }

    /// The folder for packages. A relative one is within the repository.
    pub fn package_folder(&self) -> Result<PathBuf> {
        Ok(self.destdir().map(path::absolute).transpose()?.unwrap_or("dist".into()))
    }

    /// The libraries' folder as a path relative to the prefix. The installed files find each other
    /// through it, so that the tree can be moved.
    pub fn libdir(&self) -> Result<PathBuf> {
        let given = path_setting(&self.libdir, "LIBDIR").unwrap_or("lib".into());
        let prefix = path::absolute(self.prefix())?;
        let parts = given.strip_prefix(&prefix).unwrap_or(&given).components();
        let parts: Vec<_> = parts.filter(|&part| part != Component::CurDir).collect();
        ensure!(
            !parts.is_empty() && parts.iter().all(|part| matches!(part, Component::Normal(_))),
            "LIBDIR is {}, which is not a folder inside the PREFIX {}; use one such as lib64.",
            given.display(),
            prefix.display()
        );
        Ok(parts.iter().collect())
    }
}

/// An environment variable. An empty one counts as unset, as it does in make.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

pub fn text_variable(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().into())
}

fn path_setting(option: &Option<PathBuf>, name: &str) -> Option<PathBuf> {
    option.clone().or_else(|| variable(name).map(PathBuf::from))
}

/// Takes an ABI's name, or a CUDA toolkit's version such as `12.6`.
pub fn parse_abi(request: &str) -> Result<Abi> {
    let of_toolkit = || {
        let (major, minor) = request.split_once('.')?;
        Abi::of_toolkit((major.parse().ok()?, minor.parse().ok()?))
    };
    let names = Abi::ALL.map(|abi| abi.name).join(", ");
    let abi = Abi::named(request).or_else(of_toolkit);
    abi.context(format!("There is no ABI {request:?}; use all or one of {names}."))
}
