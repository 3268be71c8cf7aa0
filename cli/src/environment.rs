//! The variables that put rnpp under a program and all that it starts.

use crate::full_names;
use crate::installation::{Libraries, REPLACED};
use crate::linked::LinkedNpp;
use anyhow::{Result, ensure};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// The soname of `librnpp_run.so`. Preloaded after that file, it matches it and does nothing. In a
/// privileged program that a script starts, the loader drops every path in LD_PRELOAD without a
/// word, but says on stderr that it cannot find this name.
const WITNESS: &str = "rnpp-is-not-under-this-program";

/// What the loader splits its variables at, or expands in them.
const SPECIAL: [&str; 8] =
    [":", ";", "$ORIGIN", "${ORIGIN}", "$LIB", "${LIB}", "$PLATFORM", "${PLATFORM}"];

/// `named` are the files with NVIDIA's code that the user has already been told of.
pub fn variables(
    libraries: &Libraries,
    linked: &LinkedNpp,
    standalone: bool,
    named: &[PathBuf],
) -> Result<Vec<(&'static str, OsString)>> {
    let (apart, mut search, mut preload) = (libraries.preload_folder(), Vec::new(), Vec::new());
    if linked.has_replaced_libraries() {
        // NVIDIA's libraries stay behind it, for any symbol that rnpp lacks.
        preload.push(libraries.combined());
    } else {
        search.extend(full_names::cover(libraries, standalone)?);
        search.push(libraries.folder.clone());
        // A program's DT_RPATH comes before the search path, but not before a loaded soname.
        preload.extend(REPLACED.map(|library| apart.join(format!("{library}_rnpp.so"))));
    }
    if standalone {
        search.push(libraries.standalone_folder());
    }
    preloading(libraries, preload, search, named)
}

/// The variables that preload `librnpp_run.so` and then `preload`, which it sends lookups to.
pub fn preloading(
    libraries: &Libraries,
    mut preload: Vec<PathBuf>,
    mut search: Vec<PathBuf>,
    named: &[PathBuf],
) -> Result<Vec<(&'static str, OsString)>> {
    let apart = libraries.preload_folder();
    preload.insert(0, apart.join("librnpp_run.so"));
    for file in &preload {
        let (shown, abi) = (file.display(), libraries.abi.name);
        ensure!(file.exists(), "{shown} is missing; install the ABI {abi} again");
    }
    // LD_PRELOAD splits at spaces and the search path does not.
    if apart.to_string_lossy().contains(' ') {
        search.push(apart);
        preload = preload.iter().filter_map(|file| file.file_name()).map(PathBuf::from).collect();
    }
    preload.push(WITNESS.into());

    let mut list = OsString::from(":");
    list.extend(named.iter().flat_map(|file| [file.as_os_str(), ":".as_ref()]));
    let mut variables = vec![
        prepend("LD_PRELOAD", for_loader(&preload)?),
        // AddressSanitizer fears that a library before its own has a malloc. rnpp's have none.
        prepend("ASAN_OPTIONS", "verify_asan_link_order=0".into()),
        ("RNPP_RUN_NAMED", list),
    ];
    if !search.is_empty() {
        variables.push(prepend("LD_LIBRARY_PATH", for_loader(&search)?));
    }
    Ok(variables)
}

fn for_loader(paths: &[PathBuf]) -> Result<OsString> {
    for path in paths {
        let text = path.to_string_lossy();
        // `$LIBRARY` is no token.
        let is_at = |special: &str, at: usize| {
            let next = text[at + special.len()..].chars().next();
            !special.ends_with(char::is_alphabetic)
                || !next.is_some_and(|next| next == '_' || next.is_ascii_alphanumeric())
        };
        for special in SPECIAL {
            let found = text.match_indices(special).any(|(at, _)| is_at(special, at));
            ensure!(!found, "the loader cannot take {text}; use a path with no {special}");
        }
    }
    Ok(env::join_paths(paths)?)
}

fn prepend(variable: &'static str, mut value: OsString) -> (&'static str, OsString) {
    // An empty entry in a search path would mean the current folder.
    if let Some(old) = env::var_os(variable).filter(|old| !old.is_empty()) {
        value.extend([":".into(), old]);
    }
    (variable, value)
}
