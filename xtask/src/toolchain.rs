//! The compilers, and the user's flags for them.

use crate::platform::Platform;
use crate::settings::{parse_abi, text_variable, variable};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Abi;
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

pub struct Toolchain {
    pub platform: Platform,
    /// It runs commands in the repository's root.
    pub shell: Shell,
    /// The C compiler and its first arguments.
    pub cc: Vec<String>,
    /// The text before `ld`, `objcopy` and `ar` in their paths.
    pub binutils_prefix: String,
    /// The folder of the cargo and rustc that build for the platform, if not those on the path.
    pub rust_folder: Option<PathBuf>,
    /// rustc's flags for every crate of a platform that has a triple. They replace `RUSTFLAGS`.
    pub rust_flags: Vec<String>,
    cflags: Vec<String>,
    ldflags: Vec<String>,
}

impl Toolchain {
    pub fn new(platform: Platform) -> Result<Toolchain> {
        let manifest = variable("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let shell = Shell::new()?;
        shell.change_dir(PathBuf::from(manifest).parent().context("xtask has no parent folder")?);
        let cc = Some(words("CC")?).filter(|cc| !cc.is_empty()).unwrap_or(vec!["cc".into()]);
        let cflags = [words("CPPFLAGS")?, words("CFLAGS")?].concat();
        let mut tools = Toolchain {
            platform,
            shell,
            cc,
            binutils_prefix: String::new(),
            rust_folder: None,
            rust_flags: Vec::new(),
            cflags,
            ldflags: words("LDFLAGS")?,
        };
        (tools.platform.fetch_tools)(&mut tools)?;
        Ok(tools)
    }

    /// The path that `ci/tool` prints for a request such as `gcc aarch64`. It fetches the tool
    /// first if need be.
    pub fn fetch(&self, request: &[&str]) -> Result<String> {
        ensure!(cfg!(unix), "Only a build on Linux can fetch {}.", request.join(" "));
        let (tool, nvcc) = (self.source("ci/tool"), variable("CUDACXX").unwrap_or_default());
        Ok(cmd!(self.shell, "{tool} {request...}").env("CUDACXX", nvcc).read()?)
    }

    /// The absolute path of a file in the repository.
    pub fn source(&self, path: &str) -> PathBuf {
        self.shell.current_dir().join(path)
    }

    /// The folder in which cargo leaves what it builds for the platform.
    pub fn output_folder(&self) -> PathBuf {
        self.source("target").join(self.platform.triple.unwrap_or_default()).join("release")
    }

    /// Makes later builds use `CUDACXX`, or else the nvcc that `ci/tool` finds or fetches.
    pub fn use_any_nvcc(&self) -> Result<()> {
        if variable("CUDACXX").is_some() { Ok(()) } else { self.use_nvcc("nvcc") }
    }

    /// Makes later builds use the nvcc that `ci/tool` has under `name`, such as `nvcc-12`. That is
    /// the user's own if its version fits.
    pub fn use_nvcc(&self, name: &str) -> Result<()> {
        // On Windows there is no bash for `ci/tool`, so it is always the user's own.
        let own = || text_variable("CUDACXX").unwrap_or("nvcc".into());
        self.shell.set_var("CUDACXX", if cfg!(windows) { own() } else { self.fetch(&[name])? });
        Ok(())
    }

    /// The ABI that a plain build has: `RNPP_ABI`, or else that of the nvcc in use.
    pub fn default_abi(&self) -> Result<Abi> {
        parse_abi(&self.default_abi_request()?)
    }

    /// The value of `RNPP_ABI`, or else the version of the nvcc in use.
    pub fn default_abi_request(&self) -> Result<String> {
        if let Some(name) = text_variable("RNPP_ABI") {
            return Ok(name);
        }
        let nvcc = self.shell.var_os("CUDACXX").context("no nvcc has been chosen")?;
        let banner = cmd!(self.shell, "{nvcc} --version").read()?;
        let release = banner.split_once("release ").and_then(|(_, rest)| rest.split_once(','));
        Ok(release.context("nvcc did not state its release")?.0.into())
    }

    /// cargo, set up to build for the platform.
    pub fn cargo(&self) -> Cmd<'_> {
        let cargo = match &self.rust_folder {
            Some(folder) => {
                // cargo looks for subcommands such as clippy on the path.
                let mut path = folder.clone().into_os_string();
                path.extend([":".into(), variable("PATH").unwrap_or_default()]);
                let cargo = self.shell.cmd(folder.join("cargo"));
                cargo.env("RUSTC", folder.join("rustc")).env("PATH", path)
            }
            None => self.shell.cmd("cargo"),
        };
        let Some(triple) = self.platform.triple else { return cargo.quiet() };
        cargo
            .env("CARGO_BUILD_TARGET", triple)
            .env("CARGO_ENCODED_RUSTFLAGS", self.rust_flags.join("\x1f"))
            .quiet()
    }

    /// Builds one cargo target for the platform, and passes `LDFLAGS` to its link.
    pub fn cargo_rustc(&self, target: &[&str]) -> Result<()> {
        let flags = self.ldflags.iter().map(|flag| format!("-Clink-arg={flag}"));
        let cargo = self.cargo().args(["rustc", "--release", "--locked"]).args(target);
        Ok(cargo.arg("--").args(flags).run()?)
    }

    /// The C compiler with `LDFLAGS`, for a link. Flags that are added later take precedence.
    pub fn linker(&self) -> Cmd<'_> {
        self.shell.cmd(&self.cc[0]).args(&self.cc[1..]).args(&self.ldflags).quiet()
    }

    /// The same with `CPPFLAGS` and `CFLAGS`, for a command that compiles and links.
    pub fn compiler(&self) -> Cmd<'_> {
        self.linker().args(&self.cflags)
    }
}

/// Splits a variable into words as a shell would, but expands nothing.
fn words(name: &str) -> Result<Vec<String>> {
    shlex::split(&text_variable(name).unwrap_or_default())
        .with_context(|| format!("{name} has an unfinished quotation or escape."))
}
