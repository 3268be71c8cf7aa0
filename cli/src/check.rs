//! `rnpp check`: holds files' imports against the installed libraries' exports.

use crate::elf::{self, Symbols};
use crate::installation::{Installation, REPLACED, STANDALONE};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn report(
    installation: &Installation,
    files: &[PathBuf],
    out: &mut impl Write,
) -> Result<ExitCode> {
    let libraries = installation.any()?;
    let served = symbols(&libraries.combined())?.exports;
    let mut standalone = BTreeSet::new();
    for library in STANDALONE {
        standalone.extend(symbols(&libraries.file(library))?.exports);
    }

    let mut worst = 0;
    for file in files {
        let imports = match symbols(file) {
            Ok(symbols) => symbols.imports,
            Err(error) => {
                eprintln!("rnpp: {error:#}");
                worst = 2;
                continue;
            }
        };
        let ours = imports.keys().filter(|name| served.contains(*name)).count();
        writeln!(out, "{}: rnpp serves {ours} of {} NPP symbols", file.display(), imports.len())?;
        if imports.is_empty() {
            writeln!(
                out,
                "  It may open NPP at run time, link it statically or leave it to a library."
            )?;
        }
        let width = imports.keys().map(String::len).max().unwrap_or_default();
        for (name, library) in &imports {
            let verdict = match library {
                _ if served.contains(name) => "rnpp".into(),
                _ if standalone.contains(name) => "NVIDIA's, or rnpp's standalone library".into(),
                Some(soname) if !is_replaced(soname) => format!("NVIDIA's {soname}"),
                _ => {
                    worst = worst.max(1);
                    "not served: needs NVIDIA's library".into()
                }
            };
            writeln!(out, "  {name:width$}  {verdict}")?;
        }
    }
    Ok(ExitCode::from(worst))
}

fn is_replaced(soname: &str) -> bool {
    soname.split_once('.').is_some_and(|(library, _)| REPLACED.contains(&library))
}

fn symbols(file: &Path) -> Result<Symbols> {
    elf::npp_symbols(file)?.with_context(|| {
        format!("{} is not an ELF file; name the program or shared library itself", file.display())
    })
}
