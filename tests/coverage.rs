//! The catalog serves all of NPP's symbols and of real programs' imports, and `docs/coverage.md`
//! lists them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::{env, fs};

const PAGE: &str = "docs/coverage.md";

const INTRODUCTION: &str = "# Coverage

rnpp serves every symbol that NPP 11.8, 12.4 or 13.2 declares for libnpps and libnppist,
in every ABI. `rnpp check PROGRAM` lists those that your program imports.

This page is generated from the catalog by `make headers`.
";

/// The lists of symbols in a folder, by name.
fn lists(folder: &str) -> BTreeMap<String, Vec<String>> {
    let list = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let symbols = fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
        (path.file_stem().unwrap().to_string_lossy().into(), symbols)
    };
    fs::read_dir(folder).unwrap().map(list).collect()
}

/// Without rnpp's own extensions.
fn served() -> BTreeSet<String> {
    let functions =
        rnpp_catalog::signatures().into_iter().flat_map(|signature| signature.symbols());
    let allocators = rnpp_catalog::allocators().into_iter().map(|allocator| allocator.name);
    functions
        .filter(|symbol| !symbol.starts_with("rnpp"))
        .chain(allocators)
        .chain(["nppsFree".into()])
        .collect()
}

fn page() -> Result<String, std::fmt::Error> {
    let (served, mut page) = (served(), INTRODUCTION.to_string());
    writeln!(
        page,
        "\n## Real programs\n\nThe symbols of these two libraries that each program's source calls (`tests/imports/`).\n"
    )?;
    writeln!(page, "| Program | Imports | Served |\n|---|--:|--:|")?;
    for (program, imports) in lists("tests/imports") {
        let have = imports.iter().filter(|symbol| served.contains(*symbol)).count();
        writeln!(page, "| {program} | {} | {have} |", imports.len())?;
    }
    for (library, symbols) in lists("tests/symbols") {
        let mut families: BTreeMap<_, usize> = BTreeMap::new();
        for symbol in symbols.iter().filter(|symbol| !symbol.contains("Buffer")) {
            *families.entry(rnpp_catalog::family_of(symbol)).or_default() += 1;
        }
        let families: Vec<_> =
            families.iter().map(|(name, count)| format!("`{name}` {count}")).collect();
        writeln!(
            page,
            "\n## {library}\n\nIt has {} symbols. These are its functions, plain and `_Ctx`, without their size queries:\n",
            symbols.len()
        )?;
        writeln!(
            page,
            "{}.",
            families.chunks(4).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
        )?;
    }
    Ok(page)
}

#[test]
fn the_served_symbols_are_npp_s() {
    let known: BTreeSet<_> = lists("tests/symbols").into_values().flatten().collect();
    assert_eq!(served().symmetric_difference(&known).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn committed_coverage_is_the_catalog_s() {
    let fresh = page().unwrap();
    if env::var_os("RNPP_UPDATE").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == fresh, "{PAGE} is stale: run `make headers`");
}
