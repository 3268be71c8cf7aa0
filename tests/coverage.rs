//! `docs/coverage.md` is what the catalog serves of NPP's symbols, and of real programs' imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::{env, fs};

const PAGE: &str = "docs/coverage.md";

const INTRODUCTION: &str = "# Coverage

rnpp exports a symbol only when it works. Under `LD_PRELOAD`, NVIDIA's library serves the rest; a
program that is linked with rnpp alone needs every symbol that it imports. `rnpp check PROGRAM`
lists yours.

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

fn served() -> BTreeSet<String> {
    let functions =
        rnpp_catalog::signatures().into_iter().flat_map(|signature| signature.symbols());
    let functions = functions.filter(|symbol| !symbol.starts_with("rnpp"));
    let allocators = rnpp_catalog::allocators().into_iter().map(|allocator| allocator.name);
    functions.chain(allocators).chain(["nppsFree".into()]).collect()
}

/// A function's name without its types and layout. A size query has none.
fn family(symbol: &str) -> Option<&str> {
    let name = rnpp_catalog::family_of(symbol);
    (!name.contains("Buffer") && !name.contains("Scratch")).then_some(name)
}

fn page() -> Result<String, std::fmt::Error> {
    let (served, mut page) = (served(), INTRODUCTION.to_string());
    writeln!(
        page,
        "\n## Real programs\n\nThe symbols of these two libraries that each program's source calls (`tests/imports/`).\n"
    )?;
    writeln!(
        page,
        "| Program | Imports | Served | Share | Missing functions |\n|---|--:|--:|--:|---|"
    )?;
    for (program, imports) in lists("tests/imports") {
        let missing: Vec<_> = imports.iter().filter(|symbol| !served.contains(*symbol)).collect();
        let families: BTreeSet<_> = missing.iter().filter_map(|symbol| family(symbol)).collect();
        let (all, have) = (imports.len(), imports.len() - missing.len());
        writeln!(
            page,
            "| {program} | {all} | {have} | {}% | {} |",
            100 * have / all,
            quoted(families)
        )?;
    }
    for (library, symbols) in lists("tests/symbols") {
        let have = symbols.iter().filter(|symbol| served.contains(*symbol)).count();
        writeln!(
            page,
            "\n## {library}\n\n{have} of the {} symbols of NPP 11.8, 12.4 and 13.2 are served.",
            symbols.len()
        )?;
        writeln!(
            page,
            "The counts below are of functions, plain and `_Ctx`, without their size queries.\n"
        )?;
        let mut families: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for (symbol, family) in symbols.iter().filter_map(|symbol| Some((symbol, family(symbol)?)))
        {
            let (have, all) = families.entry(family).or_default();
            (*have, *all) = (*have + usize::from(served.contains(symbol)), *all + 1);
        }
        writeln!(page, "| Family | In NPP | Served |\n|---|--:|--:|")?;
        for (family, (have, all)) in families.iter().filter(|(_, (have, _))| *have > 0) {
            writeln!(page, "| `{family}` | {all} | {have} |")?;
        }
        let missing =
            families.iter().filter(|(_, (have, _))| *have == 0).map(|(family, _)| *family);
        writeln!(page, "\nNot served: {}.", quoted(missing))?;
    }
    Ok(page)
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

#[test]
fn every_served_symbol_is_one_of_npp_s() {
    let known: BTreeSet<_> = lists("tests/symbols").into_values().flatten().collect();
    assert_eq!(served().difference(&known).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn committed_coverage_is_the_catalog_s() {
    let fresh = page().unwrap();
    if env::var_os("RNPP_UPDATE").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == fresh, "{PAGE} is stale: run `make headers`");
}
