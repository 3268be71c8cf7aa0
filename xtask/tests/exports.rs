//! The catalog's export lists match what the crate defines. The `layout` suite of the drop-in tests
//! compares each installed library, the standalone ones included, with its header.

use rnpp_catalog::Library;
use std::collections::BTreeSet;
use std::env;
use xshell::{Shell, cmd};

#[test]
fn the_built_library_exports_the_symbols_of_libnpps_and_libnppist() {
    let built = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("librnpp.so");
    let shell = Shell::new().unwrap();
    let listing = cmd!(shell, "nm -D --defined-only -j {built}").read().unwrap();
    let exported: BTreeSet<_> = listing.lines().map(String::from).collect();
    let listed = [Library::Npps, Library::Nppist].into_iter().flat_map(Library::symbols).collect();
    assert_eq!(exported.symmetric_difference(&listed).collect::<Vec<_>>(), Vec::<&String>::new());
}
