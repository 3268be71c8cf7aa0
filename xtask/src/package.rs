//! `cargo xtask package`.

use crate::settings::{Settings, variable};
use crate::toolchain::Toolchain;
use crate::{demo, stage};
use anyhow::Result;
use rnpp_catalog::Abi;
use std::path::Path;
use xshell::cmd;

pub fn run(tools: &Toolchain, settings: &Settings) -> Result<()> {
    let (shell, platform) = (&tools.shell, &tools.platform);
    let (abis, libdir) = (settings.abis(|| Ok("all".into()))?, settings.libdir()?);
    let output = settings.package_folder()?;
    shell.create_dir(&output)?;
    cmd!(shell, "cargo build --release --locked --workspace --bin decode").quiet().run()?;

    for abi in abis {
        choose_kernels(tools, abi)?;
        let name = format!("rnpp-{}-{}-{}", stage::VERSION, abi.name, platform.name);
        let scratch = tempfile::tempdir()?;
        let tree = scratch.path().join(&name);
        stage::run(tools, &[abi], &tree, &libdir)?;

        let (example, libraries) =
            (tree.join("share/rnpp/example"), stage::abi_folder(&libdir, abi));
        let run_path = Path::new("../../..").join(&libraries);
        demo::compile(tools, abi, None, &example, &tree.join(libraries), &run_path)?;
        let sources = ["examples/photo.c", "examples/README.md"].map(|file| tools.source(file));
        stage::install_data(&sources, &example)?;

        let package = output.join(format!("{name}.{}", platform.package_extension));
        (platform.pack)(&tree, &shell.current_dir().join(&package))?;
        println!("Wrote {}", package.display());
    }
    Ok(())
}

/// Chooses the nvcc and the architectures for a package's kernels.
pub fn choose_kernels(tools: &Toolchain, abi: Abi) -> Result<()> {
    let usual = if tools.platform.triple.is_some() { "platform" } else { "all-major" };
    tools.shell.set_var("CUDAARCHS", variable("CUDAARCHS").unwrap_or(usual.into()));
    // Programs for NPP 12 and older run on drivers and GPUs that nvcc 13 no longer supports.
    tools.use_nvcc(if abi.soname_version() < 13 { "nvcc-12" } else { "nvcc-13" })
}
