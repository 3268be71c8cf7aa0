//! Builds ABIs, and lays them out as an installed tree.

use crate::files::{self, DATA, PROGRAM};
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use rnpp_catalog::Abi;
use std::path::{Path, PathBuf};

/// xtask shares the workspace's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The folder of an ABI's libraries, relative to the root of the tree.
pub fn abi_folder(libdir: &Path, abi: Abi) -> PathBuf {
    libdir.join("rnpp").join(abi.name)
}

/// Fills `tree`, whose libraries go into its folder `libdir`.
pub fn run(tools: &Toolchain, abis: &[Abi], tree: &Path, libdir: &Path) -> Result<()> {
    let (shell, platform, built) = (&tools.shell, &tools.platform, tools.output_folder());
    // cargo gives its output the same path whatever the ABI and LIBDIR, so stagings take turns.
    let _lock = files::lock(&shell.create_dir("target")?.join("stage.lock"))?;

    shell.set_var("RNPP_LIBDIR", libdir);
    tools.cargo_rustc(&["--package=rnpp-cli", "--bin=rnpp"])?;
    let command = platform.command;
    files::install(&built.join(command), &tree.join("bin").join(command), PROGRAM)?;

    let mut headers = shell.read_dir("include")?;
    headers.retain(|file| file.extension().is_some_and(|extension| extension == "h"));
    let documents = ["LICENSE-APACHE", "LICENSE-MIT", "docs/using.md"].map(|it| tools.source(it));
    install_data(&headers, &tree.join("include/rnpp"))?;
    install_data(&documents, &tree.join("share/doc/rnpp"))?;

    for &abi in abis {
        let _abi = shell.push_env("RNPP_ABI", abi.name);
        tools.cargo_rustc(&["--lib", "--crate-type=staticlib", "--features=standalone"])?;
        let archive = built.join(platform.crate_archive);
        (platform.link)(tools, abi, &archive, &tree.join(abi_folder(libdir, abi)))?;
        write_package_files(tools, abi, tree, libdir)?;
    }
    Ok(())
}

/// Copies files that are not programs into a folder.
pub fn install_data(sources: &[PathBuf], folder: &Path) -> Result<()> {
    sources.iter().try_for_each(|source| {
        files::install(source, &folder.join(source.file_name().context("not a file")?), DATA)
    })
}

/// Fills in the templates for pkg-config and CMake.
fn write_package_files(tools: &Toolchain, abi: Abi, tree: &Path, libdir: &Path) -> Result<()> {
    let row = |abi: Abi| {
        let (major, minor, patch) = abi.first_release;
        format!("{},{},{},{major}.{minor}.{patch}", abi.name, abi.number(), abi.soname_version())
    };
    let values = [
        ("@ABI@", abi.name.into()),
        ("@ABIS@", Abi::ALL.map(row).join(";")),
        ("@NUMBER@", abi.number().to_string()),
        ("@VERSION@", VERSION.into()),
        ("@LIBDIR_TO_PREFIX@", vec![".."; libdir.components().count()].join("/")),
    ];
    let pkg_config = ["", "-static", "-standalone"]
        .map(|kind| (format!("rnpp{kind}.pc"), format!("pkgconfig/rnpp-{}{kind}.pc", abi.name)));
    let cmake = ["rnppConfig.cmake", "rnppConfigVersion.cmake"]
        .map(|name| (name.into(), format!("cmake/rnpp/{name}")));
    for (template, file) in
        pkg_config.into_iter().filter(|_| tools.platform.has_pkg_config).chain(cmake)
    {
        let template = tools.shell.read_file(format!("packaging/{template}.in"))?;
        let text = values.iter().fold(template, |text, (mark, value)| text.replace(mark, value));
        tools.shell.write_file(tree.join(libdir).join(file), text)?;
    }
    Ok(())
}
