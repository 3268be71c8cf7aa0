//! Faults of the CUDA driver, through the stand-in of `tests/driver/`.

mod common;

use common::{on_stand_in, printed, with_arguments};
use std::collections::BTreeSet;
use std::process::Command;
use tempfile::TempDir;

struct Program {
    command: Command,
    _folder: TempDir,
}

impl Program {
    fn new(driver_flags: &[&str]) -> Program {
        let folder = tempfile::tempdir().unwrap();
        let mut command = on_stand_in(folder.path(), "tests/driver/calls.c", driver_flags);
        command.env("RNPP_LOG", "error");
        Program { command, _folder: folder }
    }

    /// What it prints, and what the library logs.
    fn with(&mut self, variable: &str, value: &str) -> (String, String) {
        printed(self.command.env(variable, value))
    }
}

/// The names of the calls that failed.
fn fail_in_turn(program: &mut Program) -> BTreeSet<String> {
    let mut failed = BTreeSet::new();
    for nth in 1.. {
        let (printed, log) = program.with("STAND_IN_FAIL", &nth.to_string());
        let Some((call, rest)) = printed.split_once(" fails\n") else {
            assert_eq!((&*printed, &*log), ("cuda\n", ""));
            break;
        };
        // nppsFree returns nothing.
        let is_silent = log.contains("nppsFree");
        assert_eq!(rest, if is_silent { "cuda\n" } else { "-1000, then 0\ncuda\n" }, "{call}");
        assert!(
            log.lines().count() == 1 && log.contains(&format!("{call} failed with 999")),
            "{log}"
        );
        failed.insert(call.to_string());
    }
    failed
}

#[test]
fn each_driver_call_fails_in_turn() {
    let (mut program, mut failed) = (Program::new(&[]), BTreeSet::new());
    program.command.env("STAND_IN_CONTEXT", "reset");
    failed.extend(fail_in_turn(&mut program));
    program.command.env_remove("STAND_IN_CONTEXT");
    failed.extend(fail_in_turn(&mut program));
    failed.extend(fail_in_turn(&mut Program::new(&["-DCUDA_12_4"])));
    let source = include_str!("driver/libcuda.c");
    let served = source.lines().filter_map(|line| line.strip_prefix("int cu")?.split('(').next());
    let never: Vec<_> = served.filter(|name| !failed.contains(&format!("cu{name}"))).collect();
    assert_eq!(
        never,
        ["GetErrorString", "DeviceGetName", "DevicePrimaryCtxRelease_v2", "LibraryUnload"]
    );
}

/// Among them is a green context's stream.
#[test]
fn every_kind_of_stream_works_on_drivers_before_and_from_cuda_12_5() {
    for flags in [&[][..], &["-DCUDA_12_4"]] {
        assert_eq!(Program::new(flags).with("STAND_IN_STATE", ""), ("cuda\n".into(), "".into()));
    }
}

#[test]
fn a_destroyed_context_is_an_error_and_starts_no_other() {
    let mut program = Program::new(&[]);
    let (printed, log) = program.with("STAND_IN_CONTEXT", "destroyed");
    assert_eq!(printed, "-1000, then 0\ncuda\n");
    assert!(log.contains("failed with 709"), "{log}");
    let fails_to_release = |nth: i32| {
        let (printed, log) = program.with("STAND_IN_FAIL", &nth.to_string());
        printed == "cuDevicePrimaryCtxRelease_v2 fails\n-1000, then 0\ncuda\n" && !log.is_empty()
    };
    assert!((1..20).any(fails_to_release));
}

#[test]
fn a_broken_driver_is_named_and_works_once_it_is_mended() {
    let mut program = Program::new(&[]);
    for (state, reason) in [
        ("stub", "cuInit failed with 34: a stub library"),
        ("old_version", "is for CUDA 11.8; rnpp needs driver 525"),
        ("no_image", "no kernel image; build rnpp with CUDAARCHS set for this GPU"),
    ] {
        let (printed, log) = program.with("STAND_IN_STATE", state);
        assert_eq!(printed, "-1000, then 0\ncuda\n", "{state}");
        assert!(log.lines().count() == 1 && log.contains(reason), "{log}");
    }
}

#[test]
fn a_driver_from_before_cuda_12_is_refused_unless_it_has_no_device() {
    let mut program = Program::new(&["-DOLD"]);
    let (printed, log) = program.with("STAND_IN_STATE", "");
    assert_eq!(printed, "-1000, then -1000\n");
    assert!(log.contains("rnpp needs driver 525"), "{log}");
    assert_eq!(program.with("STAND_IN_STATE", "no_device"), ("host\n".into(), "".into()));
}

#[test]
fn no_device_means_the_host_unless_cuda_is_forced() {
    let mut program = Program::new(&[]);
    assert_eq!(program.with("STAND_IN_STATE", "no_device"), ("host\n".into(), "".into()));
    let (printed, log) = program.with("RNPP_BACKEND", "cuda");
    assert_eq!(printed, "-1000, then 0\ncuda\n");
    assert!(log.contains("reports no device"), "{log}");
}

/// The stand-in aborts at any launch that asks to overlap.
#[test]
fn rnpp_overlap_is_accepted_and_changes_nothing() {
    let mut program = Program::new(&[]);
    for value in ["off", "on", ""] {
        assert_eq!(program.with("RNPP_OVERLAP", value), ("cuda\n".into(), "".into()));
    }
}

#[test]
fn the_report_names_each_gpu_or_says_why_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = on_stand_in(folder.path(), "tests/driver/report.c", &[]);
    let gpus = "GPU      Stand-in 0 (sm_90)\nGPU      Stand-in 1 (sm_90)\n";
    assert_eq!(printed(&mut command).0, format!("{gpus}driver   for CUDA 13.0\nGPU"));
    let failing =
        |nth: u32| printed(with_arguments(&command, &[]).env("STAND_IN_FAIL", nth.to_string())).0;
    let reason = "GPU      none (cuDeviceGetName failed with 999";
    assert!((1..20).map(failing).any(|report| report.contains(reason)));
    let (old, _) = printed(command.env("STAND_IN_STATE", "old_version"));
    assert!(old.ends_with("525 (CUDA 12.0) or later)\ndriver   for CUDA 11.8\nGPU"), "{old}");
    let (absent, _) = printed(command.env("STAND_IN_STATE", "no_device"));
    assert!(absent.starts_with("GPU      none (the CUDA driver reports no device)"), "{absent}");
}
