//! Links an ABI's DLLs from the crate's archive. Each DLL keeps only the code and the kernels that
//! its own exports reach.

mod runtime;

use crate::platform::Platform;
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use rnpp_catalog::{Abi, Library};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use walkdir::WalkDir;
use xshell::cmd;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const TRIPLE: &str = "x86_64-pc-windows-msvc";

pub fn platform() -> Platform {
    Platform {
        name: "windows-x86_64".into(),
        triple: Some(TRIPLE),
        fetch_tools: runtime::fetch_tools,
        command: "rnpp.exe",
        crate_archive: "rnpp.lib",
        combined_library: "rnpp.dll",
        library_name: Library::dll_name,
        link,
        link_example,
        has_pkg_config: false,
        package_extension: "zip",
        pack,
    }
}

fn link(tools: &Toolchain, abi: Abi, archive: &Path, folder: &Path) -> Result<()> {
    let (scratch, standalone) = (tempfile::tempdir()?, folder.join("standalone"));
    let (linker, runtime) = (runtime::linker(tools)?, &runtime::for_dll(tools)?);
    fs::create_dir_all(&standalone)?;
    for library in Library::ALL {
        let home = if library.is_standalone() { &standalone } else { folder };
        let (name, exports) = (library.dll_name(abi), scratch.path().join("exports.def"));
        let line = |symbol: &String| format!("{symbol} = {}\n", Library::definition_of(symbol));
        let lines: String = library.symbols().iter().map(line).collect();
        fs::write(&exports, format!("LIBRARY {name}\nEXPORTS\n{lines}"))?;
        cmd!(tools.shell, "{linker} -flavor link /dll /opt:ref,icf /Brepro {archive} {runtime...}")
            .arg(option("/def:", &exports))
            .arg(option("/out:", &home.join(name)))
            .arg(option("/implib:", &home.join(format!("{}.lib", library.name()))))
            .quiet()
            .run()?;
    }
    Ok(())
}

/// The example's script puts the DLLs on `PATH`, since Windows has no run paths.
fn link_example(
    tools: &Toolchain,
    abi: Abi,
    folder: &Path,
    libraries: &Path,
    run_path: &Path,
) -> Result<()> {
    let program = folder.join("photo.exe");
    let scratch = tempfile::tempdir()?;
    let compiler = match cfg!(windows) {
        true => cmd!(tools.shell, "cl -nologo -O2")
            .args([option("-Fe", &program), option("-Fo", &scratch.path().join("photo.obj"))]),
        false => tools.compiler().args(["-O2", "-Wall", "-Wextra", "-s", "-o"]).arg(program),
    };
    compiler
        .args(["-Iinclude", &format!("-DRNPP_ABI={}", abi.number()), "examples/photo.c"])
        .args(["npps.lib", "nppist.lib"].map(|name| libraries.join(name)))
        .quiet()
        .run()?;
    let script = tools.shell.read_file("packaging/run-example.cmd.in")?;
    let script = script.replace("@RUN_PATH@", &run_path.to_string_lossy().replace('/', "\\"));
    let lines = script.lines().map(|line| format!("{line}\r\n"));
    Ok(fs::write(folder.join("run.cmd"), lines.collect::<String>())?)
}

fn option(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), path.as_os_str()])
}

/// Zips a folder under its own name. The entries are sorted, and have no date.
fn pack(folder: &Path, package: &Path) -> Result<()> {
    let parent = folder.parent().context("the folder has no parent")?;
    let file = File::create(package).with_context(|| format!("cannot write {}", package.display()));
    let mut archive = ZipWriter::new(file?);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            let options = SimpleFileOptions::default();
            archive.start_file_from_path(path.strip_prefix(parent)?, options)?;
            io::copy(&mut File::open(&path)?, &mut archive)?;
        }
    }
    archive.finish()?;
    Ok(())
}
