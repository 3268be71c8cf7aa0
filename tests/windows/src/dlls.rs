//! The DLLs' exports and imports, and unchanged programs on them.

use crate::assertions::{Outcome, Text, assert_none};
use crate::case::*;
use rnpp_catalog::{Abi, Library};
use std::collections::BTreeSet;
use xshell::cmd;

crate::tests! {
    export_all_that_nvidias_do,
    need_only_the_system_and_have_no_entry_point,
    serve_a_program_for_nvidia_when_copied_beside_it,
    serve_a_program_without_nvidias_npp,
    take_small_structs_by_value,
    serve_the_example,
    load_nothing_until_the_first_call,
    answer_a_first_call_from_dllmain,
    refuse_beside_the_libnppc_of_another_abi,
    refuse_a_program_of_another_abi,
    refuse_a_plug_in_of_another_abi,
    ignore_a_libnppc_in_the_current_folder,
}

fn file(t: &Case, library: Library) -> String {
    let folder = if library.is_standalone() { "/standalone" } else { "" };
    format!("{}{folder}/{}", t.ours, library.dll_name(Abi::named(ABI).unwrap()))
}

/// The words in a release's headers. NVIDIA's DLLs also export internals that no header declares.
fn declared(t: &Case, release: &str) -> BTreeSet<String> {
    let headers = t.read_dir(format!("{}/include", tool(&["npp-windows", release]))).unwrap();
    let headers = headers.iter().filter(|file| file.is_file());
    let words = cmd!(t, "grep -ohE npp[[:alnum:]_]+ {headers...}").succeeds();
    words.lines().map(String::from).collect()
}

/// Every ABI has the same exports, so one package is compared with every release.
fn export_all_that_nvidias_do(t: &Case) {
    for library in Library::ALL {
        assert_eq!(t.exports_of(&file(t, library)), BTreeSet::from_iter(library.symbols()));
    }
    let releases = t.read_file(format!("{REPOSITORY}/tests/drop-in/releases.txt")).unwrap();
    let releases: Vec<_> = releases.lines().filter_map(|line| line.split_once(' ')).collect();
    // NPP 13 still exports functions that only earlier releases declare, such as `nppSetStream`.
    let declared = releases.iter().flat_map(|(_, release)| declared(t, release)).collect();
    for (abi, release) in releases {
        for library in Library::ALL {
            let name = library.dll_name(Abi::named(abi).unwrap());
            let mut public = &t.exports_of(&format!("{}/{name}", theirs(release))) & &declared;
            assert!(!public.is_empty());
            // Only NVIDIA's other libraries use workspaces, and the standalone libnppc has none.
            public.retain(|name| library != Library::Nppc || !name.contains("Workspace"));
            let ours = BTreeSet::from_iter(library.symbols());
            assert_none(public.difference(&ours), &format!("only {name} of {release} has"));
        }
    }
}

fn need_only_the_system_and_have_no_entry_point(t: &Case) {
    let dlls = Library::ALL.map(|library| file(t, library));
    for file in dlls.iter().chain([&format!("{}/bin/rnpp.exe", t.package)]) {
        let headers = t.headers_of(file);
        let system = headers.matching(
            "(?i)DLL Name: (api-ms-win-.*|kernel32|ntdll|userenv|ws2_32|bcryptprimitives)[.]dll$",
        );
        assert!(!system.is_empty());
        assert_eq!(headers.matching("DLL Name:"), system, "{file}");
        if file.ends_with(".dll") {
            headers.assert_matches(r"^AddressOfEntryPoint\s+0+$");
        }
    }
}

fn serve_a_program_for_nvidia_when_copied_beside_it(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    t.set_path(&[&theirs(RELEASE)]);
    t.copy(&t.ours, &REPLACED, "app");
    t.wine("app/core.exe").serves(44);
}

fn serve_a_program_without_nvidias_npp(t: &Case) {
    t.for_rnpp(t.cc("drop-in/programs/core.c", "core.exe"), 13000);
    t.copy(&t.ours, &REPLACED, "app");
    t.wine("app/core.exe").serves(88);

    let libraries = ["nppc", "nppisu"].map(|name| format!("{}/standalone/{name}.lib", t.ours));
    let cc = t.cc("drop-in/programs/standalone.c", "standalone.exe").args(["-static", "-pthread"]);
    t.for_rnpp(cc.args(libraries), 13000);
    t.set_path(&[&format!("{}/standalone", t.ours)]);
    t.wine("app/standalone.exe").arg("refusals").succeeds().assert_has("context: device 0");
}

fn take_small_structs_by_value(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/by_value.c", "by_value.exe"));
    t.copy(&t.ours, &REPLACED, "app");
    t.wine("app/by_value.exe").serves(0);
}

fn serve_the_example(t: &Case) {
    let script = windows_path(&format!("{}/share/rnpp/example/run.cmd", t.package));
    let said = t.wine("cmd").args(["/c", "call", &script]).succeeds();
    said.assert_has_line("image    640 x 427").assert_has_line("backend  host (ABI cuda-13.0)");
}

/// Builds `app/opener.exe`, with rnpp's two DLLs beside it.
pub fn opener(t: &Case) {
    t.cc("windows/programs/opener.c", "opener.exe").succeeds();
    t.copy(&t.ours, &REPLACED, "app");
}

fn load_nothing_until_the_first_call(t: &Case) {
    opener(t);
    t.set_path(&[&theirs(RELEASE)]);
    assert_eq!(t.wine("app/opener.exe").args(REPLACED).succeeds(), "host\r\nit stays loaded\r\n");
}

fn answer_a_first_call_from_dllmain(t: &Case) {
    opener(t);
    t.for_rnpp(t.cc("windows/programs/first_call_in_dllmain.c", "plug.dll").arg("-shared"), 13000);
    t.wine("app/opener.exe").args(["plug.dll", REPLACED[0]]).succeeds().assert_has_line("host");
}

fn refuse_beside_the_libnppc_of_another_abi(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/refused.c", "refused.exe"));
    t.copy(&t.ours, &REPLACED, "app");
    t.set_path(&[&theirs(LATER_RELEASE)]);
    let said = t.wine("app/refused.exe").exits_with(0).stderr;
    let refusal = "NPP is 13.2.0, so every call fails; use rnpp's libraries for cuda-13.4$";
    assert_eq!(said.matching(refusal).len(), REPLACED.len(), "{said}");
}

fn refuse_a_program_of_another_abi(t: &Case) {
    t.for_rnpp(t.cc("drop-in/programs/refused.c", "refused.exe").arg("-DSIGNALS_ONLY"), 12000);
    t.copy(&t.ours, &REPLACED, "app");
    t.wine("app/refused.exe").warns("compiled with RNPP_ABI=12000, so every call fails");
}

fn refuse_a_plug_in_of_another_abi(t: &Case) {
    opener(t);
    let cc = t.cc("drop-in/programs/refused.c", "plug.dll").args(["-shared", "-DPLUG_IN"]);
    t.for_rnpp(cc, 13040);
    // The header's mark must not stop MinGW from exporting the plug-in's functions.
    assert!(t.exports_of("app/plug.dll").contains("expect_refusals"));
    t.wine("app/opener.exe").args(["plug.dll", REPLACED[0]]).succeeds().assert_has_line("refused");
}

fn ignore_a_libnppc_in_the_current_folder(t: &Case) {
    opener(t);
    t.copy(&theirs(LATER_RELEASE), &["nppc64_13.dll"], ".");
    t.wine("app/opener.exe").arg(REPLACED[0]).succeeds().assert_has_line("host");
    t.copy(".", &["nppc64_13.dll"], "app");
    t.wine("app/opener.exe").arg(REPLACED[0]).succeeds().assert_has_line("refused");
}
