//! rnpp with NVIDIA's libnppc and libnppisu, and with the standalone ones.

use super::*;
use std::collections::BTreeSet;

const ARCHIVE: Need =
    Need("no libnppc_static.a", |t| t.path_exists(format!("{}/libnppc_static.a", t.theirs)));

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    let newest = machine.newest_release();
    if !newest.has_gpu() {
        checks! { suite, newest; held_stream_compiles, changed_stream_compiles }
    }
    checks! { suite, newest;
        first_call_during_load("standalone"),
        first_call_during_load("nvidias"),
        plain_calls_follow("standalone") if GPU,
        plain_calls_follow("static") if ARCHIVE if GPU,
        plain_calls_follow("all_static") if ARCHIVE if GPU,
    }
    for toolkit in machine.every_toolkit() {
        checks! { suite, toolkit;
            standalone_works,
            standalone_exports_only_nvidias_names,
            standalone_answers_as_nvidias_do if GPU,
            changing_the_stream_waits_as_with_nvidias if GPU,
            plain_calls_follow("linked") if GPU,
            plain_calls_follow("opened") if GPU,
        }
    }
}

/// Builds `standalone`, and returns what it prints on the standalone libraries.
fn run_standalone(t @ Case { ours, our_headers, .. }: &Case) -> String {
    cmd!(t, "cc -o standalone programs/standalone.c {our_headers...} -L{ours} -L{ours}/standalone")
        .args(["-lnpps", "-lnppist", "-lnppc", "-lnppisu"])
        .compiles();
    cmd!(t, "env LD_LIBRARY_PATH={ours}:{ours}/standalone ./standalone refusals").succeeds()
}

fn standalone_works(t: &Case) {
    run_standalone(t);
}

fn standalone_answers_as_nvidias_do(t @ Case { ours, theirs, .. }: &Case) {
    let answers = run_standalone(t);
    assert_eq!(answers, cmd!(t, "env LD_LIBRARY_PATH={ours}:{theirs} ./standalone").succeeds());
}

fn standalone_exports_only_nvidias_names(t @ Case { major, ours, theirs, .. }: &Case) {
    let [ours, theirs] = [&format!("{ours}/standalone"), theirs].map(|folder| {
        cmd!(t, "nm -D --defined-only -j {folder}/libnppc.so.{major} {folder}/libnppisu.so.{major}")
            .succeeds()
    });
    let both =
        |expression| [&ours, &theirs].map(|names| BTreeSet::from_iter(names.matching(expression)));
    let [our_names, their_names] = both("^npp");
    assert_none(our_names.difference(&their_names), "not NVIDIA's");
    let [our_allocators, their_allocators] = both("^npp.*(Malloc|Free)");
    assert_eq!(our_allocators, their_allocators);
}

/// Builds a program that also calls the CUDA runtime, which comes from the newest full toolkit.
fn with_runtime(t @ Case { ours, our_headers, .. }: &Case, program: &str, flags: &[&str]) {
    let runtime = t.machine.newest_release().toolkit;
    cmd!(t, "cc -o {program} programs/{program}.c {our_headers...} -isystem {runtime}/include")
        .args(["-L", ours, "-L", &format!("{runtime}/lib64")])
        .args(flags)
        .args(["-lcudart_static", "-lrt"])
        .compiles();
}

/// Builds `held_stream` to reach a libnppc in some way, and returns its `LD_LIBRARY_PATH`.
fn build_held_stream(t @ Case { major, ours, theirs, .. }: &Case, way: &str) -> String {
    let (flags, path): (&[&str], _) = match way {
        "linked" => {
            (&["-lnpps", &format!("{theirs}/libnppc.so.{major}")], format!("{ours}:{theirs}"))
        }
        "opened" => (&["-DOPEN", "-lnpps"], ours.clone()),
        "static" => (&["-lnpps", "-lnppc_static", "-lculibos", "-lstdc++"], ours.clone()),
        "all_static" => (&["-lnpps_static", "-lnppc_static", "-lculibos", "-lstdc++"], "".into()),
        "standalone" => (
            &["-lnpps", &format!("{ours}/standalone/libnppc.so")],
            format!("{ours}:{ours}/standalone"),
        ),
        _ => panic!("there is no way {way}"),
    };
    with_runtime(t, "held_stream", flags);
    path
}

fn held_stream_compiles(t: &Case) {
    build_held_stream(t, "standalone");
}

fn plain_calls_follow(t @ Case { major, theirs, .. }: &Case, way: &str) {
    let path = build_held_stream(t, way);
    cmd!(t, "env LD_LIBRARY_PATH={path} ./held_stream {theirs}/libnppc.so.{major}").serves(2);
}

fn changed_stream_compiles(t: &Case) {
    with_runtime(t, "changed_stream", &["-lnpps", &format!("-L{}/standalone", t.ours), "-lnppc"]);
}

fn changing_the_stream_waits_as_with_nvidias(t @ Case { ours, theirs, .. }: &Case) {
    changed_stream_compiles(t);
    let with =
        |core: &str| cmd!(t, "env LD_LIBRARY_PATH={ours}:{core} ./changed_stream").succeeds();
    let nvidias = with(theirs);
    assert_eq!(nvidias.lines().count(), 16, "{nvidias}");
    assert_eq!(with(&format!("{ours}/standalone")), nvidias);
}

/// The plug-in loads at each call to the loader in turn. `whose` says which libnppc is found.
fn first_call_during_load(t @ Case { ours, theirs, our_headers, .. }: &Case, whose: &str) {
    let core = if whose == "standalone" { &format!("{ours}/standalone") } else { theirs };
    let cc = || cmd!(t, "cc programs/first_call_during_load.c {our_headers...} -L{ours} -lnpps");
    cc().args(["-o", "plug-in.so", "-shared", "-fPIC", "-DPLUG_IN"]).compiles();
    cc().args(["-o", "loading", "-rdynamic"]).compiles();
    let run = |nth: u32| {
        cmd!(t, "env LD_LIBRARY_PATH={ours}:{core} ./loading ./plug-in.so").arg(nth.to_string())
    };
    run(1).succeeds();
    // Status 3 means that there was no such call.
    let last = (2..).map(|nth| run(nth).ends()).find(|ended| ended.status != Some(0)).unwrap();
    assert_eq!(last.status, Some(3), "{}", last.summary);
}
