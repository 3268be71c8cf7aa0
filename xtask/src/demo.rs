//! Builds and runs `examples/photo.c`.

use crate::files;
use crate::settings::{text_variable, variable};
use crate::toolchain::Toolchain;
use anyhow::{Result, ensure};
use rnpp_catalog::Abi;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use xshell::cmd;

const PHOTOGRAPH: &str = "examples/rocket.jpg";

pub fn run(tools: &Toolchain) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (folder, library) = (scratch.path().join("demo"), tools.platform.combined_library);
    bundle(tools, &folder)?;
    files::link(tools.output_folder().join(library), &scratch.path().join(library))?;
    let file = text_variable("IMAGE").unwrap_or(format!("{PHOTOGRAPH} (SpaceX, public domain)"));
    println!("file     {file}");
    let log = variable("RNPP_LOG").unwrap_or("error".into());
    Ok(tools.shell.cmd(folder.join("run")).env("RNPP_LOG", log).quiet().run()?)
}

/// Builds the library, and an example in `folder` that looks for it in the folder above.
pub fn bundle(tools: &Toolchain, folder: &Path) -> Result<()> {
    ensure!(cfg!(unix), "The demo needs Linux. A package for Windows has the same example.");
    let image = variable("IMAGE").map(path::absolute).transpose()?;
    tools.use_any_nvcc()?;
    // With --workspace the dependencies have the same features as in `make test`, so the two share
    // one build.
    cmd!(tools.shell, "cargo build --release --locked --workspace --lib --bin decode")
        .quiet()
        .run()?;
    compile(tools, tools.default_abi()?, image, folder, &tools.output_folder(), Path::new(".."))
}

/// Puts the example, its decoded input and a `run` script into `folder`. The example is linked with
/// what is in `libraries`, and at run time finds that in `folder/run_path`.
pub fn compile(
    tools: &Toolchain,
    abi: Abi,
    image: Option<PathBuf>,
    folder: &Path,
    libraries: &Path,
    run_path: &Path,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut decode = Command::new(tools.source("target/release/decode"));
    decode.arg(image.unwrap_or(tools.source(PHOTOGRAPH))).env("RUST_BACKTRACE", "0");
    let decoded = decode.stdout(File::create(folder.join("photo.ppm"))?).status()?;
    ensure!(decoded.success(), "The example has no input.");
    (tools.platform.link_example)(tools, abi, folder, libraries, run_path)
}

/// Links the example with the combined library, which it finds through its run path.
pub fn link_for_linux(
    tools: &Toolchain,
    abi: Abi,
    folder: &Path,
    libraries: &Path,
    run_path: &Path,
) -> Result<()> {
    let compiler = tools.compiler().args(["-std=c99", "-O2", "-Wall", "-Wextra", "-Iinclude"]);
    compiler
        .args([&format!("-DRNPP_ABI={}", abi.number()), "examples/photo.c", "-o"])
        .args([&folder.join("photo"), Path::new("-L"), libraries])
        .args(["-lrnpp", "-ldl", "-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker"])
        .arg(Path::new("$ORIGIN").join(run_path))
        .run()?;
    files::install(&tools.source("packaging/run-example"), &folder.join("run"), files::PROGRAM)
}
