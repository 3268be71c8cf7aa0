//! The installed files of each ABI: sonames, symbol versions, exports, kernels and widths.

use super::*;
use rnpp_catalog::Abi;
use std::collections::BTreeSet;
use std::fs;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for abi in Abi::ALL {
        checks! { suite, machine.newest_release().with_abi(abi.name);
            exports_what_its_header_declares("libnpps", "npps.h"),
            exports_what_its_header_declares("libnppist", "nppi.h"),
            exports_what_its_header_declares("standalone/libnppc", "nppcore.h"),
            exports_what_its_header_declares("standalone/libnppisu", "nppi_support_functions.h"),
            librnpp_has_both_unversioned,
            needs_only_the_c_library,
            holds_only_its_own_kernels,
            every_prototype_links,
            has_its_widths_and_statuses,
        }
    }
}

/// The exported symbols with their versions, without the symbol that names the version itself.
fn exports(t @ Case { ours, .. }: &Case, library: &str) -> Vec<String> {
    let listing = cmd!(t, "nm -D --defined-only -j {ours}/{library}.so").succeeds();
    listing.lines().filter(|name| !name.starts_with("libnpp")).map(String::from).collect()
}

#[track_caller]
fn assert_same_symbols(expected: &BTreeSet<String>, found: Vec<String>) {
    assert_eq!(BTreeSet::from_iter(&found).len(), found.len(), "a symbol is defined twice");
    assert_none(expected.symmetric_difference(&found.into_iter().collect()), "missing or extra");
}

fn exports_what_its_header_declares(
    t @ Case { ours, major, .. }: &Case,
    library: &str,
    header: &str,
) {
    let soname = format!("{}.so.{major}", library.trim_start_matches("standalone/"));
    let dynamic = cmd!(t, "readelf -d {ours}/{library}.so").succeeds();
    dynamic.assert_has(&format!("Library soname: [{soname}]"));
    cmd!(t, "test {ours}/{library}.so -ef {ours}/{library}.so.{major}").succeeds();

    let flags = [&["-include".into(), "rnpp.h".into()], &t.our_headers[..]].concat();
    let mut declared = t.functions_in(header, &flags);
    declared.retain(|name| library == "libnpps" || !name.starts_with("rnpps"));
    declared.retain(|name| library == "libnppist" || !name.starts_with("rnppi"));
    declared.retain(|name| {
        library != "libnppist" || !(name.contains("Malloc") || name.contains("Free"))
    });
    let versioned = declared.iter().map(|name| format!("{name}@@{soname}")).collect();
    assert_same_symbols(&versioned, exports(t, library));
    if !library.starts_with("standalone/") {
        let listing = cmd!(t, "nm -gj --defined-only {ours}/{library}_static.a").succeeds();
        let global = listing.lines().filter(|line| !line.is_empty() && !line.ends_with(".o:"));
        assert_same_symbols(&declared, global.map(String::from).collect());
    }
}

fn librnpp_has_both_unversioned(t: &Case) {
    let both = [exports(t, "libnpps"), exports(t, "libnppist")].concat();
    let unversioned = both.iter().map(|name| name.split('@').next().unwrap().into()).collect();
    assert_same_symbols(&unversioned, exports(t, "librnpp"));
}

fn needs_only_the_c_library(t @ Case { ours, .. }: &Case) {
    let folders = [ours, &format!("{ours}/standalone")];
    let files = folders.map(|folder| t.files(folder, |name| name.ends_with(".so"))).concat();
    let dynamic = cmd!(t, "readelf -d {files...}").succeeds();
    let allowed =
        dynamic.matching(r"NEEDED.*\[(libc|libm|libdl|libpthread|libgcc_s|ld-linux.*)\.so");
    assert_eq!(dynamic.assert_has("NEEDED").matching("NEEDED"), allowed);
}

fn holds_only_its_own_kernels(Case { ours, .. }: &Case) {
    // Each module starts with this magic number.
    let modules = |file: &str| {
        let bytes = fs::read(format!("{ours}/{file}")).unwrap();
        memchr::memmem::find_iter(&bytes, b"\x50\xED\x55\xBA\x01\x00").count()
    };
    let [signal, image] = ["libnpps.so", "libnppist.so"].map(modules);
    assert!(signal > 0 && image > 0, "{signal} and {image} modules");
    assert_eq!(modules("librnpp.so"), signal + image);
    assert_eq!(["libnpps_static.a", "libnppist_static.a"].map(modules), [signal, image]);
    assert_eq!(["standalone/libnppc.so", "standalone/libnppisu.so"].map(modules), [0, 0]);
}

fn every_prototype_links(t @ Case { ours, our_headers, .. }: &Case) {
    let names = Vec::from_iter(t.functions_in("npp.h", our_headers));
    assert!(!names.is_empty());
    cmd!(t, "cc -xc - -include npp.h {our_headers...} -L{ours} -L{ours}/standalone")
        .args(["-lnpps", "-lnppist", "-lnppc", "-lnppisu"])
        .stdin(format!("void* table[] = {{ {} }}; int main(void) {{}}", names.join(",\n")))
        .succeeds();
}

fn has_its_widths_and_statuses(t @ Case { ours, .. }: &Case) {
    t.for_rnpp(cmd!(t, "cc -o core programs/core.c"));
    cmd!(t, "env LD_LIBRARY_PATH={ours} ./core").serves(88);
}
