//! `rnpp check`: holds the imports of files, and of the libraries that they load, against the
//! installed libraries' exports.

use crate::dependencies::{self, Dependency, SEARCH_PATH};
use crate::installation::{Installation, REPLACED, STANDALONE};
use crate::{Binary, remark};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The functions that rnpp has.
struct Exports {
    served: BTreeSet<String>,
    standalone: BTreeSet<String>,
}

/// What one file takes from NPP.
struct User {
    path: PathBuf,
    imports: BTreeMap<String, Option<String>>,
    remark: Option<Remark>,
}

/// What a file's imports do not tell about the NPP that it gets.
pub struct Remark {
    pub text: String,
    /// Whether rnpp cannot serve the file at all.
    pub is_fatal: bool,
}

/// A named file and its libraries.
struct Findings {
    /// The named file comes first.
    users: Vec<User>,
    /// Why there may be more.
    gaps: Vec<String>,
}

pub fn report(
    installation: &Installation,
    files: &[PathBuf],
    out: &mut impl Write,
) -> Result<ExitCode> {
    let libraries = installation.any()?;
    let mut exports = Exports { served: libraries.served()?, standalone: BTreeSet::new() };
    for library in STANDALONE {
        exports.standalone.extend(Binary::open(&libraries.file(library))?.definitions()?);
    }

    let mut worst = 0;
    for file in files {
        match examine(file, &exports) {
            Ok(findings) => worst = worst.max(u8::from(!print(&findings, &exports, out)?)),
            Err(error) => {
                eprintln!("rnpp: {error:#}");
                worst = 2;
            }
        }
    }
    Ok(ExitCode::from(worst))
}

fn examine(file: &Path, exports: &Exports) -> Result<Findings> {
    let user = |path: &Path| -> Result<User> {
        let binary = Binary::open(path)?;
        let is_npp = dependencies::is_npp(&path.file_name().unwrap_or_default().to_string_lossy());
        let remark = if is_npp { None } else { remark(path, &binary, &exports.served)? };
        Ok(User { path: path.into(), imports: binary.imports()?, remark })
    };
    let (mut users, mut gaps) = (vec![user(file)?], Vec::new());
    let libraries = dependencies::of(file).unwrap_or_else(|error| {
        gaps.push(format!("Its libraries cannot be listed: {error:#}"));
        Vec::new()
    });
    for Dependency { soname, path } in libraries {
        match (path, dependencies::is_npp(&soname)) {
            // What NPP's libraries take from each other is not the program's concern.
            (Some(_), true) => {}
            (Some(path), false) => users.push(user(&path)?),
            (None, true) => gaps.push(format!("{soname} is not found.")),
            (None, false) => gaps.push(format!(
                "{soname} is not found, so it was not read; put its folder on {SEARCH_PATH}."
            )),
        }
    }
    Ok(Findings { users, gaps })
}

/// Returns whether rnpp can answer all that the files ask of libnpps and libnppist.
fn print(findings: &Findings, exports: &Exports, out: &mut impl Write) -> Result<bool> {
    let Findings { users, gaps } = findings;
    let names: BTreeSet<_> = users.iter().flat_map(|user| user.imports.keys()).collect();
    let ours = names.iter().filter(|name| exports.served.contains(**name)).count();
    let file = users[0].path.display();
    writeln!(out, "{file}: rnpp serves {ours} of {} NPP symbols", names.len())?;
    if names.is_empty() && gaps.is_empty() && users.iter().all(|user| user.remark.is_none()) {
        writeln!(out, "  It may open NPP, or a plug-in that uses NPP, at run time.")?;
    }

    let width = names.iter().map(|name| name.len()).max().unwrap_or_default();
    let mut complete = true;
    for (index, User { path, imports, remark }) in users.iter().enumerate() {
        let indent = if index == 0 { "  " } else { "    " };
        if index > 0 && !imports.is_empty() {
            writeln!(out, "  through {}:", path.display())?;
        }
        for (name, library) in imports {
            let verdict = match library {
                _ if exports.served.contains(name) => "rnpp".into(),
                _ if exports.standalone.contains(name) => {
                    "NVIDIA's, or rnpp's standalone library".into()
                }
                Some(soname) if !is_replaced(soname) => format!("NVIDIA's {soname}"),
                _ => {
                    complete = false;
                    "not served: needs NVIDIA's library".into()
                }
            };
            writeln!(out, "{indent}{name:width$}  {verdict}")?;
        }
        if let Some(Remark { text, is_fatal }) = remark {
            complete &= !is_fatal;
            writeln!(out, "  {text}.")?;
        }
    }
    for gap in gaps {
        writeln!(out, "  {gap}")?;
    }
    Ok(complete)
}

/// A copy in a Python wheel has a hash in its soname: `libnpps-0a1b2c3d.so.12.3.1.54`.
fn is_replaced(soname: &str) -> bool {
    dependencies::npp_library(soname).is_some_and(|(library, _)| REPLACED.contains(&&*library))
        || soname.split_once(['.', '-']).is_some_and(|(library, _)| REPLACED.contains(&library))
}
