//! The install under test, NVIDIA's toolkits and the other tools, from the repository or a bundle.

use crate::case::Case;
use anyhow::{Context, Result};
use rnpp_catalog::Abi;
use std::env;
use std::os::unix::fs::symlink;
use std::path::{self, Path};
use xshell::{Shell, cmd};

#[derive(Default)]
pub struct Machine {
    /// A folder that lasts for the whole run.
    pub scratch: String,
    /// An install of all six ABIs.
    pub prefix: String,
    /// The folder of the C, C# and CMake programs.
    pub sources: String,
    /// Folders like `/usr/local/cuda`, each with the ABI of its NPP. Some may hold nothing but
    /// libnppc and libnppisu.
    pub toolkits: Vec<(Abi, String)>,
    /// What `rnpp info` reports: `cuda` or `host`.
    pub backend: String,
    pub cmake: String,
    pub dotnet: String,
    /// The C# program, if it has been built already.
    pub dotnet_program: Option<String>,
    /// A bundle has none.
    pub repository: Option<String>,
}

impl Machine {
    /// Tests the install in `DROP_IN_PREFIX`, by default that of `make test-drop-in`, against each
    /// release in `releases.txt`.
    pub fn of_repository(scratch: &str) -> Result<Machine> {
        let program = env::current_exe()?;
        let repository = text(program.ancestors().nth(3).unwrap_or(&program));
        let (sh, sources) = (Shell::new()?, format!("{repository}/tests/drop-in"));
        let releases = sh.read_file(format!("{sources}/releases.txt"));
        let releases = releases.context("in a bundle, the first argument must be ABI=TOOLKIT")?;
        let tool = |words: &[&str]| cmd!(sh, "{repository}/ci/tool {words...}").read();
        let (runtime, mut toolkits) = (tool(&["cuda-runtime"])?, Vec::new());
        for (abi, release) in releases.lines().filter_map(|line| line.split_once(' ')) {
            let (abi, toolkit) = (named(abi)?, format!("{scratch}/npp-{release}"));
            lay_out_toolkit(&toolkit, abi, release, &runtime, &tool(&["npp", release])?)?;
            toolkits.push((abi, toolkit));
        }
        let prefix = env::var("DROP_IN_PREFIX").unwrap_or(format!("{repository}/target/drop-in"));
        let machine = Machine {
            prefix: text(&path::absolute(prefix)?),
            sources,
            toolkits,
            cmake: tool(&["cmake"])?,
            dotnet: tool(&["dotnet"])?,
            repository: Some(repository),
            ..Machine::default()
        };
        machine.start(scratch)
    }

    /// Unpacks the archive that `ci/drop-in-bundle` has put beside this program. `argument` names
    /// this machine's toolkit as `ABI=TOOLKIT`.
    pub fn of_bundle(scratch: &str, argument: &str) -> Result<Machine> {
        let (sh, archive) = (Shell::new()?, env::current_exe()?.with_file_name("files.tar.xz"));
        cmd!(sh, "tar -C {scratch} -xJf {archive}").quiet().run()?;
        let (abi, toolkit) = argument.split_once('=').context("usage: run ABI=TOOLKIT")?;
        let mut toolkits = vec![(named(abi)?, text(&path::absolute(toolkit)?))];
        for other in Abi::ALL.into_iter().filter(|other| other.name != abi) {
            let folder = format!("{scratch}/npp/{}", other.name);
            toolkits.extend(sh.path_exists(&folder).then_some((other, folder)));
        }
        let query = cmd!(sh, "nvidia-smi --query-gpu=name,driver_version --format=csv,noheader");
        println!("{}", query.read().unwrap_or("nvidia-smi reports no GPU".into()));
        cmd!(sh, "{scratch}/prefix/share/rnpp/example/run").quiet().run()?;
        let machine = Machine {
            prefix: format!("{scratch}/prefix"),
            sources: format!("{scratch}/sources"),
            toolkits,
            cmake: env::var("CMAKE").unwrap_or("cmake".into()),
            dotnet: format!("{scratch}/dotnet/dotnet"),
            dotnet_program: Some(format!("{scratch}/dotnet/program/Core.dll")),
            ..Machine::default()
        };
        machine.start(scratch)
    }

    /// Prints the head of the report, and learns the backend from it.
    fn start(self, scratch: &str) -> Result<Machine> {
        let (sh, prefix) = (Shell::new()?, &self.prefix);
        let info = cmd!(sh, "{prefix}/bin/rnpp info").read()?;
        info.lines()
            .filter(|line| !line.starts_with("folder "))
            .for_each(|line| println!("{line}"));
        let backend = info.lines().find_map(|line| line.strip_prefix("backend "));
        let backend = backend.context("`rnpp info` names no backend")?.trim().into();
        Ok(Machine { scratch: scratch.into(), backend, ..self })
    }

    /// A case for each toolkit, even one without headers.
    pub fn every_toolkit(&'static self) -> impl Iterator<Item = Case> {
        self.toolkits.iter().map(move |(abi, toolkit)| Case::new(self, *abi, toolkit))
    }

    /// A case for each toolkit that has all of NPP.
    pub fn releases(&'static self) -> impl Iterator<Item = Case> {
        self.every_toolkit().filter(|t| t.path_exists(format!("{}/include/npp.h", t.toolkit)))
    }

    /// The case for checks that need only one release.
    pub fn newest_release(&'static self) -> Case {
        self.releases().last().expect("no toolkit has include/npp.h")
    }
}

/// Links a release of NPP and the CUDA runtime into a folder that looks like a CUDA toolkit.
fn lay_out_toolkit(toolkit: &str, abi: Abi, release: &str, runtime: &str, npp: &str) -> Result<()> {
    let sh = Shell::new()?;
    let include = sh.create_dir(format!("{toolkit}/include"))?;
    let lib = sh.create_dir(format!("{toolkit}/lib64"))?;
    cmd!(sh, "cp -Rsf {runtime}/include/. {npp}/include/. {include}").quiet().run()?;
    for (package, stem) in [(runtime, "libcudart"), (npp, "libnpp")] {
        for file in sh.read_dir(format!("{package}/lib"))? {
            let name = text(file.file_name().unwrap_or_default().as_ref());
            if !name.starts_with(stem) {
                continue;
            }
            symlink(&file, lib.join(&name))?;
            if let Some((library, _)) = name.split_once(".so.") {
                symlink(&name, lib.join(format!("{library}.so")))?;
                if package == npp {
                    symlink(&name, lib.join(format!("{library}.so.{release}")))?;
                }
            }
        }
    }
    let (major, minor) = abi.toolkit;
    Ok(sh.write_file(
        format!("{toolkit}/version.txt"),
        format!("CUDA Version {major}.{minor}.0\n"),
    )?)
}

fn named(abi: &str) -> Result<Abi> {
    Abi::named(abi).with_context(|| format!("there is no ABI {abi}"))
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}
