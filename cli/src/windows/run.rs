//! `rnpp run`: chooses the ABI, says what rnpp cannot reach, and runs the program with rnpp's folder
//! first on `PATH`.

use crate::dependencies::{self, SEARCH_PATH};
use crate::installation::{Installation, STANDALONE};
use crate::linked::LinkedNpp;
use crate::pe::Pe;
use crate::rivals;
use anyhow::{Context, Error, Result, ensure};
use rnpp_catalog::Abi;
use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};

/// Exits with the program's code. It returns only if the program cannot be started.
pub fn exec(
    installation: &Installation,
    requested: Option<Abi>,
    standalone: bool,
    words: &[OsString],
) -> Result<Error> {
    let name = Path::new(&words[0]);
    // As in cmd.exe, the current folder comes before PATH.
    let program = which::which(Path::new(".").join(name)).or_else(|_| which::which(name)).ok();
    let program = program.with_context(|| {
        format!("{} is not an executable file, nor on PATH; check its path", name.display())
    })?;
    let needed = match Pe::try_open(&program)? {
        Some(_) => dependencies::of(&program)?,
        None => Vec::new(),
    };
    let linked = LinkedNpp::of(&program, &needed)?;
    let libraries = installation.libraries(linked.choose_abi(name, requested)?)?;

    let rivals = rivals_of(&program, &words[1..], libraries.abi)?;
    let is_rival = |file: &Path| rivals.iter().any(|it| it.as_os_str().eq_ignore_ascii_case(file));
    let is_sure_to_lose = linked.replaced_files().any(is_rival);
    ensure!(!is_sure_to_lose, rivals::describe(&rivals));
    if !rivals.is_empty() {
        eprintln!("rnpp: {}", rivals::describe(&rivals));
    } else if linked.major.is_none() {
        eprintln!(
            "rnpp: {} does not link NPP, so it gets rnpp only if it looks for the DLLs on PATH; \
             RNPP_LOG=trace shows whether it does",
            name.display()
        );
    }

    // Ours must not hide NVIDIA's, but a program that lacks them could not start at all.
    let standalone = standalone || STANDALONE.iter().any(|library| linked.lacks(library));
    let mut search = vec![libraries.folder.clone()];
    search.extend(standalone.then(|| libraries.standalone_folder()));
    search.extend(env::var_os(SEARCH_PATH).iter().flat_map(env::split_paths));

    let mut command = Command::new(&program);
    command.args(&words[1..]).env(SEARCH_PATH, env::join_paths(search)?);
    // The program gets Ctrl-C too, and decides whether it ends.
    ctrlc::set_handler(|| ())?;
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => Ok(Error::new(error).context(format!("cannot run {}", program.display()))),
    }
}

/// NVIDIA's DLLs that the program would find before rnpp's. A host such as `dotnet App.dll` also
/// looks beside the DLL that it is given.
fn rivals_of(program: &Path, arguments: &[OsString], abi: Abi) -> Result<Vec<PathBuf>> {
    let mut folders = dependencies::first_folders(program)?;
    for argument in arguments.iter().map(Path::new) {
        if argument.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dll")) {
            folders.extend(path::absolute(argument)?.parent().map(PathBuf::from));
        }
    }
    let mut files = Vec::new();
    for folder in folders {
        for (file, major) in rivals::in_folder(&folder)? {
            if major == abi.soname_version() && !files.contains(&file) {
                files.push(file);
            }
        }
    }
    Ok(files)
}
