//! A run that has shown nothing is an error, and the tool's own failures leave the program alone.

use crate::assertions::{Outcome, Text};
use crate::machine::{ABI, Npp, Test};
use crate::results::ADD;
use std::collections::BTreeSet;
use xshell::{Cmd, cmd};

crate::tests! {
    no_gpu: Both,
    no_driver: StandIn,
    no_npp: StandIn,
    rnpp_in_the_place_of_npp: StandIn,
    another_abi: StandIn,
    no_call: StandIn,
    only_skipped_calls: StandIn,
    a_failed_program: StandIn,
    the_host_backend_on_device_memory: Both,
    unwritable_outputs: StandIn,
    each_driver_call_fails_in_turn: StandIn,
    the_shipped_libraries_lack_the_comparison: StandIn,
}

#[track_caller]
fn says(t: &Test, compare: Cmd, text: &str) {
    let report = t.report(compare, 2);
    report.stderr.lines().last().unwrap().assert_has("rnpp: ").assert_has(text);
    report.json["error"].as_str().unwrap().assert_has(text);
}

fn no_gpu(t: &Test) {
    let hidden = [("STAND_IN_STATE", "no_device"), ("CUDA_VISIBLE_DEVICES", "")];
    says(t, t.scene(&t.npp(), "callers some 1").envs(hidden), "there is no GPU");
}

fn no_driver(t: &Test) {
    let scene = t.scene(&t.npp(), "callers some 1").env("LD_LIBRARY_PATH", t.npp().folder);
    says(t, scene, "there is no GPU to run NVIDIA's NPP on: libcuda.so.1");
}

fn no_npp(t: &Test) {
    let scene = t.scene(&t.npp(), "callers some 1").env("LD_LIBRARY_PATH", t.stand_in());
    says(t, scene, "cannot run on NVIDIA's NPP: libnpps is not found");
}

fn rnpp_in_the_place_of_npp(t: &Test) {
    let program = t.program("callers", &t.npp());
    let ours = Npp { folder: format!("{}/lib/rnpp/{ABI}", t.machine.prefix), ..t.npp() };
    says(t, t.compare(&ours).args([&program, "some", "1"]), "which is rnpp's");
    // Behind `env` this shows only while the program runs, and the program still works.
    says(t, t.compare(&ours).args(["--abi", ABI, "env", &program, "some", "1"]), "is not NVIDIA's");
}

fn another_abi(t: &Test) {
    says(t, t.scene(&t.npp(), "--abi cuda-12.0 callers some 1"), "change or drop --abi");
    says(t, t.scene(&t.npp(), "--abi cuda-12.0 env callers some 1"), "has another ABI");
}

fn no_call(t: &Test) {
    says(t, t.scene(&t.npp(), "callers some 0"), "the program made no call");
}

fn only_skipped_calls(t: &Test) {
    says(t, t.scene(&t.npp(), "callers only_captured 2"), "no result was compared");
}

fn a_failed_program(t: &Test) {
    says(t, t.scene(&t.npp(), "callers some 2").env("MOCK_AT", "0"), "failed (exit status: 1)");
    says(t, t.scene(&t.npp(), "./absent"), "not an executable file");
}

fn the_host_backend_on_device_memory(t: &Test) {
    let variables = [("RNPP_BACKEND", "host"), ("STAND_IN_DEVICE_ONLY", "1")];
    says(t, t.scene(&t.npp(), "callers some 2").envs(variables), "unset RNPP_BACKEND");
}

fn unwritable_outputs(t: &Test) {
    let npp = t.npp();
    says(t, t.scene(&npp, "--save /dev/null/calls callers some 1"), "cannot save calls in");
    says(t, t.scene(&npp, "--log /dev/full callers some 1"), "cannot write /dev/full");
    t.create_dir(format!("calls/{ADD}-1.rnppcall")).unwrap();
    says(t, t.scene(&npp, "--save calls values in_place 1").env("MOCK_AT", "0"), "cannot write");
    let program = t.program("values", &npp);
    let ended = t
        .with(&npp, &t.rnpp)
        .args(["compare", "--json", "no/file", &program, "in_place", "1"])
        .exits_with(2);
    ended.stderr.assert_has("cannot write no/file");
    assert_eq!(ended.stdout, "", "the program was started");
}

/// The call that meets the failure is skipped or loses the gate, and the program sees nothing of it.
fn each_driver_call_fails_in_turn(t: &Test) {
    let mut failed = BTreeSet::new();
    for nth in 1.. {
        let words = format!("--abi {ABI} env STAND_IN_JIT=1 STAND_IN_FAIL={nth} callers some 2");
        let ended = t.scene(&t.npp(), &words).ends();
        let Some((name, _)) = ended.stdout.split_once(" fails") else { break };
        // One of the answers is whether the host backend can access the stand-in's memory.
        assert!(
            ended.status == Some(0) || ended.stderr.contains("RNPP_BACKEND"),
            "{}",
            ended.summary
        );
        assert!(!ended.stderr.contains(" failed ("), "{}", ended.summary);
        let json: serde_json::Value = t.read_file("report.json").unwrap().parse().unwrap();
        let of_add = &json["functions"][0];
        assert!(
            of_add["calls"] == 2 && of_add["different"] == 0 && of_add["identical"] != 0,
            "{name}: {of_add}"
        );
        failed.insert(name.to_owned());
    }
    for name in ["cuMemAlloc_v2", "cuMemcpyAsync", "cuLaunchKernel", "cuEventElapsedTime"] {
        assert!(failed.contains(name), "only {failed:?} failed");
    }
}

fn the_shipped_libraries_lack_the_comparison(t: &Test) {
    let folder = format!("{}/lib/rnpp/{ABI}", t.machine.prefix);
    let holders = cmd!(t, "grep -rlF RNPP_COMPARE_SESSION {folder}").succeeds();
    assert_eq!(holders, format!("{folder}/preload/librnpp_compare.so\n"));
    // Each module of kernels starts with this magic number.
    let bytes = t.read_binary_file(holders.trim_end()).unwrap();
    assert!(!bytes.windows(4).any(|word| word == b"\x50\xED\x55\xBA"));
}
