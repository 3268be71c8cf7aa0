//! Each module of the library imports only from layers below its own.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top. Modules that share a layer do not import each other.
const LAYERS: [&[&str]; 7] = [
    &["abi", "api"],
    &["dispatch"],
    &["gpu", "host"],
    &["job"],
    &["heap"],
    &["error", "platform"],
    &["line", "types"],
];

/// Paths that only some modules may name. `types` and `api` take streams and buffers from cudarc.
const RESERVED: [(&str, &[&str]); 3] = [
    ("cudarc::", &["api", "gpu", "types"]),
    ("libc::", &["platform"]),
    ("std::os::", &["platform"]),
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|modules| modules.contains(&module));
    found.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// What breaks the rules in `code`, which is that of `file` within `src`.
fn violations(file: &Path, code: &str) -> Vec<String> {
    let path = file.with_extension("");
    let names: Vec<_> =
        path.iter().filter_map(|it| it.to_str()).filter(|it| *it != "mod").collect();
    let (own, climb) = (names[0], "super::".repeat(names.len()));
    let code: String = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let mut found = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let imported = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
        if imported.is_empty() {
            found.push("groups its imports from the crate's root".into());
        } else if imported != own && layer(imported) <= layer(own) {
            found.push(format!("imports `{imported}`"));
        }
    }
    // The tests within a file import its items with `super::*`.
    if code.replace("super::*", "").contains(&climb) {
        found.push("reaches the crate's root through `super`".into());
    }
    let foreign =
        RESERVED.iter().filter(|(path, owners)| !owners.contains(&own) && code.contains(path));
    found.extend(foreign.map(|(path, _)| format!("names `{path}`")));
    found
}

#[test]
fn modules_import_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in files(root.clone()) {
        let file = path.strip_prefix(&root).unwrap();
        // The catalog is a crate, so the compiler holds it below this one.
        if !file.starts_with("catalog") && file != Path::new("lib.rs") {
            let broken = violations(file, &fs::read_to_string(&path).unwrap());
            found.extend(broken.iter().map(|what| format!("{} {what}", file.display())));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_round_the_layers_is_caught() {
    let count = |code| violations(Path::new("host/reduce/mod.rs"), code).len();
    assert_eq!(count("use crate::job::Image; use super::map; use crate::host::map;"), 0);
    for code in [
        "use crate::abi::Call;",
        "use crate::gpu::Stream;",
        "use crate::{gpu, job};",
        "use super::super::abi;",
        "libc::getpid()",
    ] {
        assert_eq!(count(code), 1, "{code}");
    }
}
