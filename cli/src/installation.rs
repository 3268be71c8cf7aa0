//! The installed libraries, which are in `LIBDIR/rnpp` under the same prefix as this command.

use crate::Binary;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Abi;
use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;

/// The install's `LIBDIR`, relative to its prefix. `cargo xtask` sets it.
const LIBDIR: Option<&str> = option_env!("RNPP_LIBDIR");

/// The libraries that rnpp replaces.
pub const REPLACED: [&str; 2] = ["libnpps", "libnppist"];

/// Those in the folder `standalone`.
pub const STANDALONE: [&str; 2] = ["libnppc", "libnppisu"];

pub struct Installation {
    pub root: PathBuf,
    /// Oldest first, and never empty.
    pub abis: Vec<Abi>,
}

/// The files of one installed ABI.
pub struct Libraries {
    pub abi: Abi,
    pub folder: PathBuf,
}

impl Installation {
    pub fn find() -> Result<Installation> {
        let command = env::current_exe()?;
        let prefix = command.ancestors().nth(2).context("rnpp is not in a bin folder")?;
        let root = prefix.join(LIBDIR.unwrap_or("lib")).join("rnpp");
        let installed =
            |&abi: &Abi| Libraries { abi, folder: root.join(abi.name) }.main_library().exists();
        let abis: Vec<_> = Abi::ALL.into_iter().filter(installed).collect();
        ensure!(
            !abis.is_empty(),
            "there are no libraries in {}; run `make install PREFIX=DIR`, then DIR/bin/rnpp",
            root.display()
        );
        Ok(Installation { root, abis })
    }

    pub fn libraries(&self, abi: Abi) -> Result<Libraries> {
        ensure!(
            self.abis.contains(&abi),
            "the ABI {0} is not installed in {1}, which has {2}; add it with `make install ABI={0}` \
             and the same PREFIX, or use its package",
            abi.name,
            self.root.display(),
            names(self.abis.iter().copied(), ", ")
        );
        Ok(Libraries { abi, folder: self.root.join(abi.name) })
    }

    /// Any one ABI's libraries: all serve the same symbols on the same backend.
    pub fn any(&self) -> Result<Libraries> {
        self.libraries(self.abis[0])
    }
}

impl Libraries {
    /// The library that `rnpp info` asks. Windows has no combined one.
    pub fn main_library(&self) -> PathBuf {
        if cfg!(windows) { self.file(REPLACED[0]) } else { self.combined() }
    }

    pub fn combined(&self) -> PathBuf {
        self.folder.join("librnpp.so")
    }

    /// It has each library that `rnpp run` preloads, under a name that NVIDIA's folders lack.
    #[cfg(unix)]
    pub fn preload_folder(&self) -> PathBuf {
        self.folder.join("preload")
    }

    /// The names of the functions in libnpps and libnppist.
    pub fn served(&self) -> Result<BTreeSet<String>> {
        let files = match cfg!(windows) {
            true => REPLACED.map(|library| self.file(library)).into(),
            false => vec![self.combined()],
        };
        let mut served = BTreeSet::new();
        for file in files {
            served.extend(Binary::open(&file)?.definitions()?);
        }
        Ok(served)
    }

    pub fn standalone_folder(&self) -> PathBuf {
        self.folder.join("standalone")
    }

    pub fn soname(&self, library: &str) -> String {
        let major = self.abi.soname_version();
        match cfg!(windows) {
            true => format!("{}64_{major}.dll", library.trim_start_matches("lib")),
            false => format!("{library}.so.{major}"),
        }
    }

    /// The file of a library in [`REPLACED`] or [`STANDALONE`].
    pub fn file(&self, library: &str) -> PathBuf {
        let apart = STANDALONE.contains(&library);
        if apart { self.standalone_folder() } else { self.folder.clone() }
            .join(self.soname(library))
    }
}

pub fn names(abis: impl Iterator<Item = Abi>, between: &str) -> String {
    abis.map(|abi| abi.name).collect::<Vec<_>>().join(between)
}
