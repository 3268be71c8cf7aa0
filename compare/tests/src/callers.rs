//! The ways in which programs reach NPP, and in which they end.

use crate::assertions::{Outcome, Text};
use crate::machine::{ABI, Npp, Test};
use crate::results::ADD;
use rnpp_catalog::Abi;
use xshell::cmd;

crate::tests! {
    a_held_stream_is_skipped_and_others_are_not: Both,
    captured_calls_are_skipped: Both,
    threads_have_their_own_streams: Both,
    child_processes_share_the_report: Both,
    a_forked_child_is_counted: StandIn,
    a_child_that_outlives_the_program_is_mentioned: StandIn,
    dlsym_reaches_the_comparison: Both,
    plain_calls_and_allocators_work_with_int_lengths: Both,
    a_crash_leaves_the_calls_until_then: Both,
    a_call_that_never_returns_is_skipped: StandIn,
    a_request_to_end_reaches_the_program: StandIn,
    memory_does_not_grow: Both,
    the_device_may_be_reset: Gpu,
    outputs_may_be_pinned_or_managed: Gpu,
    an_install_may_have_any_path: StandIn,
}

fn a_held_stream_is_skipped_and_others_are_not(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers held 20"), 0);
    report.assert_counts(ADD, [2, 0, 0, 20]).stderr.assert_has("its stream was still busy");
}

fn captured_calls_are_skipped(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers captured 3"), 0);
    let line = "Skipped 3 calls of nppsAddC_32f_I_Ctx: its stream was being captured into a graph";
    report.assert_counts(ADD, [2, 0, 0, 3]).stderr.assert_has_line(line);
    assert_eq!(report.of(ADD)["skips"][0]["calls"], 3);
}

fn threads_have_their_own_streams(t: &Test) {
    t.report(t.scene(&t.npp(), "--log log callers threads 50"), 0)
        .assert_counts(ADD, [400, 0, 0, 0]);
    assert!(t.log().iter().map(|line| line["call"].as_u64().unwrap()).eq(1..=400));
}

fn child_processes_share_the_report(t: &Test) {
    let (npp, script) = (t.npp(), r#"cd /; "$0" some 3 & "$0" some 4; wait"#);
    let compare = t.compare(&npp).args(["--abi", ABI, "--log", "log", "sh", "-c", script]);
    t.report(compare.arg(t.program("callers", &npp)), 0).assert_counts(ADD, [7, 0, 0, 0]);
    assert_eq!(t.log().len(), 7);
}

fn a_forked_child_is_counted(t: &Test) {
    t.report(t.scene(&t.npp(), "callers forked 3"), 0).assert_counts(ADD, [6, 0, 0, 0]);
}

/// The child is stuck in its second call for five seconds.
fn a_child_that_outlives_the_program_is_mentioned(t: &Test) {
    let script = r#""$0" held 1 >/dev/null 2>&1 & until [ -s log ]; do sleep 0.05; done"#;
    let compare = t.compare(&t.npp()).args(["--abi", ABI, "--log", "log", "sh", "-c", script]);
    t.report(compare.arg(t.program("callers", &t.npp())), 0).stderr.assert_has("is still running");
}

fn dlsym_reaches_the_comparison(t: &Test) {
    let npp @ Npp { folder, .. } = &t.npp();
    let (program, file) = (t.program("opener", npp), format!("{folder}/libnpps.so.13"));
    t.compare(npp).args([&program, &file]).fails_saying("add --abi");
    t.report(t.compare(npp).args(["--abi", ABI, &program, &file]), 0)
        .assert_counts(ADD, [2, 0, 0, 0]);
}

/// CUDA 13 has no plain functions. On a GPU this takes the libnpps of CUDA 12.2.
fn plain_calls_and_allocators_work_with_int_lengths(t: &Test) {
    let (abi, has_gpu) = (Abi::named("cuda-12.0").unwrap(), t.machine.has_gpu);
    let npp = if has_gpu {
        Npp { folder: std::env::var("NPP_12_LIBRARY_DIR").unwrap(), abi }
    } else {
        t.mock(abi.name)
    };
    let report = t.report(t.compare(&npp).arg(t.program("plain", &npp)), 0);
    for (name, calls) in [
        ("nppsAddC_32f_I", 3),
        ("nppsSum_32f", 1),
        ("nppsSet_32f", 1),
        ("nppsMalloc_32f", 1),
        ("nppsFree", 2),
    ] {
        report.assert_counts(name, [calls, 0, 0, 0]);
    }
    assert_eq!(report.of("nppsSumGetBufferSize_32f")["skipped"], 0);
    assert!(
        !report.stderr.contains("_Ctx"),
        "the library's own calls were counted: {}",
        report.stderr
    );
    if !has_gpu {
        report.assert_counts("nppsZero_32f", [0, 0, 0, 1]);
    }
}

fn a_crash_leaves_the_calls_until_then(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers crash 4"), 2);
    report.assert_counts(ADD, [4, 0, 0, 0]).stderr.assert_has("failed (signal: 9 (SIGKILL))");
}

fn a_call_that_never_returns_is_skipped(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers some 9").env("MOCK_ABORT", "3"), 2);
    report.assert_counts(ADD, [2, 0, 0, 1]).stderr.assert_has("the process ended during the call");
}

fn a_request_to_end_reaches_the_program(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers terminated 4"), 2);
    report.assert_counts(ADD, [4, 0, 0, 0]).stderr.assert_has("SIGTERM");
}

/// Without a GPU every call differs, too.
fn memory_does_not_grow(t: &Test) {
    let (calls, status) = if t.machine.has_gpu { (2_000, 0) } else { (50_000, 1) };
    let scene = t.scene(&t.npp(), &format!("callers growth {calls}")).env("MOCK_AT", "0");
    let report = t.report(scene, status);
    assert_eq!(report.of(ADD)["calls"], calls + 100);
    assert!(report.stdout.trim().parse::<i64>().unwrap() < 64, "{} more pages", report.stdout);
}

fn the_device_may_be_reset(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers reset 2"), 0);
    report.assert_counts(ADD, [6, 0, 0, 0]).assert_counts("nppsFree", [3, 0, 0, 0]);
}

fn outputs_may_be_pinned_or_managed(t: &Test) {
    t.report(t.scene(&t.npp(), "callers other_memory 3"), 0).assert_counts(ADD, [6, 0, 0, 0]);
}

fn an_install_may_have_any_path(t: &Test) {
    let (prefix, odd, npp) = (&t.machine.prefix, "it's \"a\" $HOME é", t.npp());
    let folder = t.create_dir(format!("{odd}/lib/rnpp")).unwrap();
    cmd!(t, "cp -R {prefix}/bin {odd}").succeeds();
    cmd!(t, "cp -Rs {prefix}/lib/rnpp/{ABI} {folder}").succeeds();
    t.with(&npp, &format!("{}/{odd}/bin/rnpp", t.current_dir().display()))
        .args(["compare", "--save", odd, &t.program("values", &npp), "in_place", "1"])
        .envs([("MOCK_AT", "0"), ("TMPDIR", odd)])
        .exits_with(1);
    assert!(t.path_exists(format!("{odd}/{ADD}-1.rnppcall")));
}
