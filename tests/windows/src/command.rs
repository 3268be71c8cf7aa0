//! `rnpp.exe`.

use crate::assertions::{Outcome, Text};
use crate::case::*;
use xshell::{Cmd, cmd};

crate::tests! {
    info_names_the_backend_and_the_abi,
    check_follows_dlls_and_delayed_imports,
    check_reads_every_file_of_the_package,
    check_refuses_other_files,
    check_looks_past_a_dll_for_another_processor,
    run_takes_the_abi_from_nvidias_libnppc,
    run_refuses_an_abi_that_is_not_installed,
    run_needs_the_abi_where_nvidias_npp_is_absent,
    run_passes_arguments_and_the_exit_code,
    both_say_where_nvidias_dlls_would_win,
}

fn rnpp<'a>(t: &'a Case, arguments: &[&str]) -> Cmd<'a> {
    t.wine(&format!("{}/bin/rnpp.exe", t.package)).args(arguments)
}

fn info_names_the_backend_and_the_abi(t: &Case) {
    let said = rnpp(t, &["info"]).succeeds();
    said.assert_has_line("backend  host").assert_has_line("ABIs     cuda-13.0");
    said.assert_has(&windows_path(&t.package));
}

/// The program imports a function that no NPP has with a delay, and NPP's through a DLL.
fn check_follows_dlls_and_delayed_imports(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/query.c", "plug.dll").args(["-shared", "-DPLUG_IN"]));
    t.write_file("later.def", "LIBRARY npps64_13.dll\nEXPORTS\nnppsLater\n").unwrap();
    let source =
        "int query(void), nppsLater(void); int main(void) { return query() + nppsLater(); }";
    t.write_file("main.c", source).unwrap();
    let (gcc, lld) = (&t.gcc, crate::building::lld(t));
    cmd!(t, "{lld} -flavor link /lib /machine:x64 /def:later.def /out:later.lib").succeeds();
    cmd!(t, "{gcc} -c main.c").succeeds();
    cmd!(t, "{lld} -flavor link -lldmingw main.o later.lib app/plug.dll /out:app/main.exe")
        .args(["/entry:main", "/subsystem:console", "/delayload:npps64_13.dll"])
        .args(["/alternatename:__delayLoadHelper2=main", "/alternatename:__main=main"])
        .succeeds();

    rnpp(t, &["check", "app/plug.dll"])
        .succeeds()
        .assert_has("plug.dll: rnpp serves 1 of 1 NPP symbols")
        .assert_has_line("  npps64_13.dll is not found.");
    (rnpp(t, &["check", "app/main.exe"]).exits_with(1).stdout)
        .assert_has("main.exe: rnpp serves 1 of 2 NPP symbols")
        .assert_matches("^  nppsLater +not served")
        .assert_matches(
            r"^  through .*\\app\\plug.dll:\n    nppsNormInfGetBufferSize_32f_Ctx +rnpp$",
        );
}

/// Some of them have import tables that are not aligned to 8 bytes.
fn check_reads_every_file_of_the_package(t @ Case { package, .. }: &Case) {
    let files = cmd!(t, "find {package} -name '*.dll' -o -name '*.exe'").succeeds();
    let said = rnpp(t, &["check"]).args(files.lines().map(windows_path)).succeeds();
    assert_eq!(said.matching(": rnpp serves ").len(), 6, "{said}");
}

fn check_refuses_other_files(t: &Case) {
    t.write_file("notes.txt", "MZ").unwrap();
    rnpp(t, &["check", "notes.txt"]).exits_with(2).stderr.assert_has("is not a 64-bit PE file");
    rnpp(t, &["check", "absent.exe"]).exits_with(2).stderr.assert_has("cannot open absent.exe");
}

fn check_looks_past_a_dll_for_another_processor(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    t.write_file("empty.c", "").unwrap();
    t.create_dir("x86").unwrap();
    let lld = crate::building::lld(t);
    cmd!(t, "clang-14 --target=i686-windows -c empty.c -o empty.o").succeeds();
    cmd!(t, "{lld} -flavor link /dll /noentry empty.o /out:x86/nppc64_13.dll").succeeds();
    t.set_path(&[&format!("{}/x86", t.current_dir().display()), &theirs(RELEASE)]);
    let said = rnpp(t, &["check", r"app\core.exe"]).succeeds();
    assert_eq!(said.matching("not found|not a 64-bit"), [""; 0]);
    said.assert_has("rnpp serves");
}

fn run_takes_the_abi_from_nvidias_libnppc(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    t.set_path(&[&theirs(RELEASE)]);
    rnpp(t, &["run", r"app\core.exe"]).serves(44);
}

fn run_refuses_an_abi_that_is_not_installed(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    t.set_path(&[&theirs(LATER_RELEASE)]);
    rnpp(t, &["run", r"app\core.exe"]).fails_saying("the ABI cuda-13.4 is not installed");
}

fn run_needs_the_abi_where_nvidias_npp_is_absent(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    rnpp(t, &["run", r"app\core"]).fails_saying("add --abi with cuda-13.0 or cuda-13.4");
    rnpp(t, &["run", "--abi", ABI, r"app\core"]).serves(44);
}

fn run_passes_arguments_and_the_exit_code(t: &Case) {
    t.cc("windows/programs/opener.c", "opener.exe").succeeds();
    let run = |dll| rnpp(t, &["run", "--abi", ABI, "--", "app/opener.exe", dll]);
    let ended = run(REPLACED[1]).exits_with(0);
    ended.stdout.assert_has_line("host");
    ended.stderr.assert_has("does not link NPP, so it gets rnpp only if");
    run("an absent.dll").exits_with(3);
}

fn both_say_where_nvidias_dlls_would_win(t: &Case) {
    t.for_nvidia(t.cc("drop-in/programs/core.c", "core.exe"));
    t.cc("windows/programs/opener.c", "opener.exe").succeeds();
    t.copy(&theirs(RELEASE), &[REPLACED[0], "nppc64_13.dll"], "app");
    let warning = r"\app\npps64_13.dll before any DLL on PATH";
    rnpp(t, &["check", r"app\core.exe"]).succeeds().assert_has(warning);
    rnpp(t, &["run", r"app\core.exe"]).exits_with(2).stderr.assert_has(warning);
    rnpp(t, &["run", "app/core.exe"]).exits_with(2).stderr.assert_has(warning);
    rnpp(t, &["run", "--abi", ABI, r"app\opener.exe", REPLACED[0]]).warns(warning);

    t.copy(&t.ours, &REPLACED[..1], "app");
    rnpp(t, &["run", r"app\core.exe"]).serves(44);
}
