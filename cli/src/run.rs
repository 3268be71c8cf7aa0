//! `rnpp run`: chooses the ABI, sets up the loader's variables and becomes the program.

use crate::installation::{Installation, Libraries, REPLACED, STANDALONE, names};
use crate::linked::LinkedNpp;
use crate::{elf, full_names};
use anyhow::{Context, Error, Result, bail, ensure};
use rnpp_catalog::Abi;
use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns only if the program cannot be started.
pub fn exec(
    installation: &Installation,
    requested: Option<Abi>,
    standalone: bool,
    words: &[OsString],
) -> Result<Error> {
    let name = Path::new(&words[0]);
    let program = which::which(name).ok().with_context(|| {
        format!(
            "{} is not an executable file, nor on PATH; check its path and mode",
            name.display()
        )
    })?;
    let linked = match (elf::npp_symbols(&program)?, requested) {
        (Some(_), _) => LinkedNpp::of(&program)?,
        (None, Some(_)) => LinkedNpp::default(),
        (None, None) => bail!(
            "{} is not an ELF file, so its NPP is unknown; name the ABI with --abi, or run the \
             program that it starts",
            name.display()
        ),
    };
    let libraries = installation.libraries(choose_abi(name, &linked, requested)?)?;
    // Ours must not hide NVIDIA's, but a program that lacks them could not start at all.
    let standalone = standalone || STANDALONE.iter().any(|library| linked.lacks(library));

    let mut command = Command::new(&program);
    command.arg0(name).args(&words[1..]);
    command.envs(environment(&libraries, &linked, standalone)?);
    Ok(Error::new(command.exec()).context(format!("cannot run {}", program.display())))
}

fn choose_abi(program: &Path, linked: &LinkedNpp, requested: Option<Abi>) -> Result<Abi> {
    let (program, candidates) = (program.display(), linked.candidates()?);
    let choice = names(candidates.iter().copied(), " or ");
    match (requested, &candidates[..], linked.major) {
        (Some(abi), ..) if candidates.contains(&abi) => Ok(abi),
        (Some(abi), ..) => {
            bail!(
                "{program} loads an NPP of the ABI {choice}, not {}; change or drop --abi",
                abi.name
            )
        }
        (None, &[abi], _) => Ok(abi),
        (None, _, Some(major)) => bail!(
            "the ABI of {program} is ambiguous: it links NPP {major}, which is not here to be \
             asked; add --abi with {choice}, the last that is not newer than the program's CUDA"
        ),
        (None, _, None) => bail!(
            "{program} does not link NPP; if it opens NPP at run time, add --abi with {choice}, \
             the last that is not newer than the program's CUDA"
        ),
    }
}

fn environment(
    libraries: &Libraries,
    linked: &LinkedNpp,
    standalone: bool,
) -> Result<Vec<(&'static str, OsString)>> {
    let (mut search, mut preload) = (Vec::new(), Vec::new());
    if linked.has_replaced_libraries() {
        // NVIDIA's libraries stay behind it, for any symbol that rnpp lacks.
        preload.push(libraries.combined());
    } else {
        search.extend(full_names::cover(libraries, standalone)?);
        search.push(libraries.folder.clone());
        // A program's DT_RPATH comes before the search path, but not before a loaded soname.
        preload.extend(REPLACED.map(|library| libraries.file(library)));
    }
    if standalone {
        search.push(libraries.standalone_folder());
    }
    // LD_PRELOAD splits at spaces and the search path does not. `preload/` holds only librnpp.so.
    if libraries.folder.as_os_str().as_bytes().contains(&b' ') {
        search.push(libraries.folder.join("preload"));
        preload = preload.iter().filter_map(|file| file.file_name()).map(PathBuf::from).collect();
    }
    let variables = [("LD_LIBRARY_PATH", search), ("LD_PRELOAD", preload)];
    let variables = variables.into_iter().filter(|(_, paths)| !paths.is_empty());
    variables.map(|(variable, paths)| Ok((variable, prepend(&paths, variable)?))).collect()
}

fn prepend(paths: &[PathBuf], variable: &str) -> Result<OsString> {
    for path in paths {
        let splits = path.as_os_str().as_bytes().iter().any(|byte| b":;".contains(byte));
        ensure!(!splits, "the loader cannot take {}; use a path with no : or ;", path.display());
    }
    let mut value = env::join_paths(paths)?;
    // An empty entry would mean the current folder.
    if let Some(old) = env::var_os(variable).filter(|old| !old.is_empty()) {
        value.extend([":".into(), old]);
    }
    Ok(value)
}
