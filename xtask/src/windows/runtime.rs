//! The linker and the C runtime for Windows. A build on Windows has Visual Studio's libraries. Any
//! other uses MinGW's, which import the same Universal C Runtime from the system.

use super::TRIPLE;
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use xshell::cmd;

/// What Rust's standard library imports.
const SYSTEM_LIBRARIES: [&str; 6] =
    ["kernel32.lib", "advapi32.lib", "ntdll.lib", "userenv.lib", "ws2_32.lib", "dbghelp.lib"];

/// They let code for Microsoft's runtime link with MinGW's.
const MINGW_FLAGS: [&str; 10] = [
    "-lldmingw",
    "/nodefaultlib",
    "/auto-import:no",
    "/runtime-pseudo-reloc:no",
    "/exclude-all-symbols",
    "/include:___chkstk_ms",
    "/alternatename:__chkstk=___chkstk_ms",
    "/alternatename:__image_base__=__ImageBase",
    // These two only have to exist: a marker, and the vtable of a panic's type, which is never called.
    "/alternatename:_fltused=__ImageBase",
    "/alternatename:??_7type_info@@6B@=__ImageBase",
];

/// The system's mathematics comes before MinGW's own.
const MINGW_LIBRARIES: [&str; 5] =
    ["ucrt.lib", "mingw32.lib", "mingwex.lib", "gcc.lib", "kernel32.lib"];

pub fn fetch_tools(tools: &mut Toolchain) -> Result<()> {
    if cfg!(windows) {
        // Otherwise the files would need vcruntime140.dll, which is not part of the system.
        tools.rust_flags = vec!["-Ctarget-feature=+crt-static".into()];
        return Ok(());
    }
    tools.cc = vec![tools.fetch(&["mingw"])?];
    tools.rust_folder = Some(tools.fetch(&["rust", TRIPLE])?.into());
    // As a library, the program's start-up code stays out of a DLL.
    let start = ["/start-lib".into(), mingw_file(tools, "crt2.o")?, "/end-lib".into()];
    let arguments = mingw(tools)?.into_iter().chain(start).map(|it| format!("-Clink-arg={it}"));
    tools.rust_flags = arguments.chain(["-Clinker=rust-lld".into()]).collect();
    Ok(())
}

/// The lld that comes with Rust.
pub fn linker(tools: &Toolchain) -> Result<PathBuf> {
    let rustc = tools.rust_folder.clone().unwrap_or_default().join("rustc");
    let libraries = cmd!(tools.shell, "{rustc} --print target-libdir").read()?;
    Ok(Path::new(&libraries).with_file_name("bin").join("rust-lld"))
}

/// The linker's arguments for the system's libraries and the C runtime of a DLL.
pub fn for_dll(tools: &Toolchain) -> Result<Vec<String>> {
    // MinGW's DLLs need no entry point, because the system sets up the runtime that they import.
    let runtime = match cfg!(windows) {
        true => vec!["libcmt.lib".into()],
        false => [mingw(tools)?, vec!["/noentry".into()]].concat(),
    };
    Ok([runtime, SYSTEM_LIBRARIES.map(String::from).into()].concat())
}

/// The linker's arguments for MinGW's runtime. The linker is asked for `NAME.lib`, so this copies
/// each `libNAME.a` to that name.
fn mingw(tools: &Toolchain) -> Result<Vec<String>> {
    let folder = tools.shell.create_dir("target/mingw")?;
    for name in MINGW_LIBRARIES.iter().chain(&SYSTEM_LIBRARIES) {
        let archive = mingw_file(tools, &format!("lib{}.a", name.trim_end_matches(".lib")))?;
        // Another build may be reading it, so it appears whole.
        let copy = NamedTempFile::new_in(&folder)?;
        fs::copy(archive, &copy)?;
        copy.persist(folder.join(name))?;
    }
    // The crate libc asks for this one, whose functions MinGW has in `ucrt.lib`.
    fs::write(folder.join("legacy_stdio_definitions.lib"), "!<arch>\n")?;
    let search = format!("/libpath:{}", folder.to_str().context("the path is not UTF-8")?);
    let fixed = MINGW_FLAGS.iter().chain(&MINGW_LIBRARIES);
    Ok(fixed.map(|&argument| argument.into()).chain([search]).collect())
}

fn mingw_file(tools: &Toolchain, name: &str) -> Result<String> {
    Ok(tools.shell.cmd(&tools.cc[0]).arg(format!("-print-file-name={name}")).read()?)
}
