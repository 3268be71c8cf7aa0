//! Links an ABI's ELF libraries from the crate's archive. Each library keeps only the code and the
//! kernels that its own exports reach.

use crate::files;
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use rnpp_catalog::{Abi, Library};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use xshell::cmd;

const SHARED_FLAGS: [&str; 3] =
    ["-shared", "-Wl,--strip-all,--as-needed", "-Wl,-z,defs,-z,relro,-z,now,-z,noexecstack"];

/// Makes the toolchain use a gcc whose C library is glibc 2.17.
pub fn fetch_tools(tools: &mut Toolchain) -> Result<()> {
    let triple = tools.platform.triple.context("the platform has no triple")?;
    let (processor, _) = triple.split_once('-').context("the triple has no processor")?;
    let gcc = tools.fetch(&["gcc", processor])?;
    tools.rust_folder = Some(tools.fetch(&["rust", triple])?.into());
    tools.rust_flags = vec![format!("-Clinker={gcc}")];
    tools.binutils_prefix = gcc.strip_suffix("gcc").context("ci/tool named no gcc")?.into();
    tools.cc = vec![gcc];
    Ok(())
}

pub fn link(tools: &Toolchain, abi: Abi, archive: &Path, folder: &Path) -> Result<()> {
    let linker = Linker { tools, archive, scratch: tempfile::tempdir()? };
    let (preload, standalone) = (folder.join("preload"), folder.join("standalone"));
    fs::create_dir_all(&preload)?;
    fs::create_dir_all(&standalone)?;

    let mut combined = BTreeSet::new();
    for library in Library::ALL {
        let (name, soname) = (library.name(), (tools.platform.library_name)(library, abi));
        let symbols = library.symbols();
        let home = if library.is_standalone() { &standalone } else { folder };
        linker.shared(&symbols, home, &soname, &soname)?;
        files::link(&soname, &home.join(format!("lib{name}.so")))?;
        if !library.is_standalone() {
            linker.archive(&symbols, folder, name)?;
            // `rnpp run` preloads it under a name that no folder of NVIDIA's has.
            files::link(format!("../{soname}"), &preload.join(format!("lib{name}_rnpp.so")))?;
            combined.extend(symbols);
        }
    }
    let name = tools.platform.combined_library;
    linker.shared(&Vec::from_iter(combined), folder, name, "")?;
    files::link(format!("../{name}"), &preload.join(name))?;

    // `rnpp compare` preloads it. It opens the combined library, and has no kernels of its own.
    tools.cargo_rustc(&["--package=rnpp-compare-preload", "--lib"])?;
    let comparing = tools.output_folder().join("librnpp_compare_preload.so");
    files::install(&comparing, &preload.join("librnpp_compare.so"), files::PROGRAM)?;
    compile_run_library(tools, abi, &preload.join("librnpp_run.so"))
}

struct Linker<'a> {
    tools: &'a Toolchain,
    archive: &'a Path,
    scratch: TempDir,
}

impl Linker<'_> {
    /// Links a shared library. With an empty `version`, its symbols are unversioned.
    fn shared(&self, symbols: &[String], folder: &Path, soname: &str, version: &str) -> Result<()> {
        let exported = symbols.join(";\n");
        let script = format!("{version} {{ global:\n{exported};\nlocal: *; }};\n");
        let versions = self.write("versions", script)?;
        let linker = self.tools.linker().args(SHARED_FLAGS).arg("-o").arg(folder.join(soname));
        Ok(linker
            .args([&self.roots(symbols)?, self.archive])
            .args(["-Xlinker", "--version-script", "-Xlinker"])
            .arg(versions)
            .arg(format!("-Wl,-soname,{soname},--gc-sections,--no-undefined-version"))
            // The driver keeps pointers into the embedded kernels, so dlclose must not unmap them.
            .args(["-Wl,-z,nodelete", "-ldl", "-lpthread", "-lm"])
            .run()?)
    }

    /// Makes a static library of one object in which only the exports are global, so that it
    /// clashes neither with the other static library nor with a program's own Rust code.
    fn archive(&self, symbols: &[String], folder: &Path, name: &str) -> Result<()> {
        let (shell, input, roots) = (&self.tools.shell, self.archive, self.roots(symbols)?);
        let object = self.scratch.path().join(format!("lib{name}.o"));
        let output = folder.join(format!("lib{name}_static.a"));
        let global = self.write("global", symbols.join("\n") + "\n")?;
        let weak = Library::COMMON_SYMBOLS.map(|symbol| format!("--weaken-symbol={symbol}"));
        let [ld, objcopy, ar] =
            ["ld", "objcopy", "ar"].map(|tool| format!("{}{tool}", self.tools.binutils_prefix));
        for step in [
            cmd!(shell, "{ld} -r --gc-sections --force-group-allocation -o {object} {roots}")
                .arg(input),
            cmd!(shell, "{objcopy} --keep-global-symbols={global} {weak...} --strip-unneeded")
                .args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd"])
                .arg(&object),
            cmd!(shell, "{ar} rcsD {output} {object}"),
        ] {
            step.quiet().run()?;
        }
        Ok(())
    }

    /// Writes a linker script that pulls the symbols out of the archive, under their public names.
    fn roots(&self, symbols: &[String]) -> Result<PathBuf> {
        let line = |symbol: &String| match Library::definition_of(symbol) {
            definition if definition == *symbol => format!("EXTERN({symbol})\n"),
            definition => format!("EXTERN({definition})\n{symbol} = {definition};\n"),
        };
        self.write("roots.ld", symbols.iter().map(line).collect())
    }

    fn write(&self, name: &str, text: String) -> Result<PathBuf> {
        let path = self.scratch.path().join(name);
        fs::write(&path, text)?;
        Ok(path)
    }
}

/// Compiles the C library that `rnpp run` preloads to redirect `dlsym`.
fn compile_run_library(tools: &Toolchain, abi: Abi, output: &Path) -> Result<()> {
    let mut sources = tools.shell.read_dir("cli/preload")?;
    sources.retain(|file| file.extension().is_some_and(|extension| extension == "c"));
    Ok(tools
        .compiler()
        // Its dlsym must end in a tail call, whatever CFLAGS says.
        .args(["-O2", "-foptimize-sibling-calls"])
        .args(["-std=gnu11", "-Wall", "-Wextra", "-fPIC", "-fvisibility=hidden", "-D_GNU_SOURCE"])
        .args([format!("-DABI=\"{}\"", abi.name), format!("-DMAJOR={}", abi.soname_version())])
        .args(SHARED_FLAGS)
        .arg("-o")
        .arg(output)
        .args(sources)
        // The loader shows the user this soname when it keeps the library from a program. See
        // cli/src/environment.rs.
        .args(["-Wl,-soname,rnpp-is-not-under-this-program", "-ldl"])
        .run()?)
}
