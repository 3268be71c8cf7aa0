//! Finds nvcc, chooses the architectures and compiles one module.

use crate::fatbin::Target;
use crate::setting;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fmt};

const FLAGS: [&str; 6] = [
    "--fatbin",
    "-std=c++17",
    // Kernels round as the host backend does. One that wants a fused operation asks for it.
    "--fmad=false",
    "--Werror=all-warnings",
    "-Xfatbin=-compress-all",
    "-Icuda",
];

/// The kernels' loads have cache hints that older GPUs lack.
const OLDEST_ARCH: u32 = 70;

const ORIN: u32 = 87;
const THOR: u32 = 110;

/// Orin, and Thor as nvcc 12 numbers it. They cannot run the machine code of their major version.
const TEGRA_ARCHS: [u32; 2] = [ORIN, 101];

pub struct Nvcc {
    program: String,
    /// Major and minor version.
    pub version: (u32, u32),
    banner: String,
    pub targets: BTreeSet<Target>,
    /// Whether they are those of a platform's package, whose size matters.
    pub is_for_platform: bool,
}

impl Nvcc {
    /// The nvcc that `CUDACXX` names, or the one on the path.
    pub fn find() -> Result<Nvcc> {
        let program = setting("CUDACXX").unwrap_or("nvcc".into());
        let banner = output(Command::new(&program).arg("--version"))
            .context("no nvcc: set CUDACXX to one, or build with `make`, which fetches one")?;
        let version = parse_version(&banner).context("nvcc did not state its release")?;
        ensure!(version.0 >= 12, "{program} is too old: rnpp needs nvcc 12.0 or later");
        let supported: Vec<u32> = output(Command::new(&program).arg("--list-gpu-code"))?
            .lines()
            .filter_map(|line| line.strip_prefix("sm_")?.parse().ok())
            .filter(|&arch| arch >= OLDEST_ARCH)
            .collect();
        let request = setting("CUDAARCHS").unwrap_or("native".into());
        let (targets, is_for_platform) = (targets(&request, &supported)?, request == "platform");
        Ok(Nvcc { program, version, banner, targets, is_for_platform })
    }

    /// Everything besides the sources that settles the bytes of a module's image.
    pub fn fingerprint(&self, target: Target) -> impl std::hash::Hash {
        (&self.banner, [target], FLAGS)
    }

    pub fn compile(
        &self,
        targets: &[Target],
        source: &Path,
        fatbin: &Path,
        generated: &Path,
    ) -> Result<()> {
        let mut command = Command::new(&self.program);
        command.args(FLAGS).arg("-I").arg(generated).arg("-o").arg(fatbin).arg(source);
        command.args(targets.iter().map(|target| match target {
            Target::Machine(arch) => format!("-gencode=arch=compute_{arch},code=sm_{arch}"),
            Target::Ptx(arch) => format!("-gencode=arch=compute_{arch},code=compute_{arch}"),
        }));
        output(&mut command).map(drop)
    }
}

impl fmt::Display for Nvcc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = self.targets.iter().map(|target| match target {
            Target::Machine(arch) => format!("sm_{arch}"),
            Target::Ptx(arch) => format!("PTX {arch}"),
        });
        let (major, minor) = self.version;
        write!(f, "nvcc {major}.{minor} for {}", names.collect::<Vec<_>>().join(", "))
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn parse_version(banner: &str) -> Option<(u32, u32)> {
    let (major, minor) = banner.split_once("release ")?.1.split_once(',')?.0.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Reads `CUDAARCHS` as CMake does. `native` adds the oldest PTX, so the build runs anywhere, and
/// on Arm `all-major` adds Tegra's GPUs. `platform` is rnpp's own.
fn targets(request: &str, supported: &[u32]) -> Result<BTreeSet<Target>> {
    let oldest = *supported.iter().min().context("nvcc lists no architecture")?;
    let mut targets = BTreeSet::new();
    for item in request.split(';').map(str::trim) {
        if item == "native" {
            // A GPU that is newer than nvcc runs the machine code of its major version.
            let code =
                |arch: u32| [arch, arch / 10 * 10].into_iter().find(|a| supported.contains(a));
            let present = gpus_present().into_iter().filter_map(code);
            targets.extend(present.map(Target::Machine).chain([Target::Ptx(oldest)]));
        } else if ["all", "all-major", "platform"].contains(&item) {
            let is_arm = env::var("CARGO_CFG_TARGET_ARCH")? == "aarch64";
            let is_major = |arch: &u32| arch.is_multiple_of(10) || *arch == oldest;
            let wanted = |arch: &u32| match item {
                "all" => true,
                "all-major" => is_major(arch) || is_arm && TEGRA_ARCHS.contains(arch),
                _ if is_arm => suits_arm(*arch, is_major(arch), supported.contains(&THOR)),
                _ => is_major(arch) && *arch != THOR,
            };
            let chosen = || supported.iter().copied().filter(wanted);
            targets.extend(chosen().map(Target::Machine).chain(chosen().max().map(Target::Ptx)));
        } else {
            let (number, kind) = item.split_once('-').unwrap_or((item, ""));
            match (number.parse().ok().filter(|arch| supported.contains(arch)), kind) {
                (Some(arch), "") => targets.extend([Target::Machine(arch), Target::Ptx(arch)]),
                (Some(arch), "real") => targets.extend([Target::Machine(arch)]),
                (Some(arch), "virtual") => targets.extend([Target::Ptx(arch)]),
                _ => bail!(
                    "CUDAARCHS has {item:?}; use native, all, all-major, platform, or numbers \
                     among {supported:?} with semicolons between them"
                ),
            }
        }
    }
    Ok(targets)
}

/// Whether a package for Arm has machine code for `arch`. An nvcc that lacks Thor is nvcc 12, whose
/// output is larger. To stay as small as for x86-64, it leaves the GPUs of machines that ship with
/// CUDA 13 to the PTX.
fn suits_arm(arch: u32, is_major: bool, has_thor: bool) -> bool {
    arch == ORIN || is_major && (has_thor || arch < THOR)
}

/// The compute capabilities of this machine's GPUs. Without a driver there are none.
fn gpus_present() -> Vec<u32> {
    let query = ["--query-gpu=compute_cap", "--format=csv,noheader"];
    let listing = output(Command::new("nvidia-smi").args(query)).unwrap_or_default();
    listing.lines().filter_map(|line| line.trim().replace('.', "").parse().ok()).collect()
}
