//! `--save` and `rnpp replay`.

use crate::assertions::{Outcome, Text};
use crate::machine::{ABI, Npp, Test};
use crate::results::ADD;
use xshell::Cmd;

crate::tests! {
    an_in_place_call_has_the_inputs_from_before_it: Both,
    a_bottom_up_image: Both,
    per_channel_arrays: Both,
    a_batch: Both,
    a_known_difference: Gpu,
    saving_stays_within_its_limit: StandIn,
    a_file_of_version_1_is_read: Both,
    another_release_of_npp_can_replay: StandIn,
    bad_files_get_clear_errors: StandIn,
    it_needs_a_gpu_and_nvidias_npp: StandIn,
}

const SPOILED: [(&str, &str); 2] = [("MOCK_AT", "2"), ("MOCK_BY", "9999")];

fn replay<'a>(t: &'a Test, npp: &Npp, file: &str) -> Cmd<'a> {
    t.with(npp, &t.rnpp).args(["replay", file])
}

fn kept(t: &Test) -> String {
    format!("{}/compare/tests/version-1.rnppcall", t.machine.root)
}

/// The replay of a scene's last saved call shows the same two values, and none without the fault.
fn round_trip(t: &Test, scene: &str, name: &str) {
    let mock = t.mock(ABI);
    let report = t.report(t.scene(&mock, &format!("--save calls values {scene}")).envs(SPOILED), 1);
    let difference = report.of(name)["differences"].as_array().unwrap().last().unwrap();
    let [file, element, npp, rnpp] =
        ["saved", "element", "npp", "rnpp"].map(|key| difference[key].as_str().unwrap());
    replay(t, &mock, file)
        .envs(SPOILED)
        .exits_with(1)
        .stdout
        .assert_has_line(&format!("Call {} differs: {name}", difference["call"]))
        .assert_has_line(&format!("  {element} is {npp} in NPP and {rnpp} in rnpp"));
    replay(t, &t.npp(), file).succeeds().assert_matches(&format!("is (identical|close): {name}$"));
}

fn an_in_place_call_has_the_inputs_from_before_it(t: &Test) {
    round_trip(t, "in_place 1000", ADD);
    assert_eq!(t.read_dir("calls").unwrap().len(), 3);
}

fn a_bottom_up_image(t: &Test) {
    // The spoiled word is in the integral's second row, which depends on the source's first.
    let (mock, spoiled) = (t.mock(ABI), ("MOCK_AT", "50"));
    let report = t.report(t.scene(&mock, "--save . values integral 32").envs([spoiled]), 1);
    let line = report.stderr.matching("in NPP and \\d+ in rnpp$")[0];
    let ended =
        replay(t, &mock, "nppiIntegral_8u32s_C1R_Ctx-1.rnppcall").envs([spoiled]).exits_with(1);
    ended.stdout.assert_has_line(line.assert_has("pDst(x = 15, y = 1) is 2251 "));
}

fn per_channel_arrays(t: &Test) {
    round_trip(t, "histogram 64", "nppiHistogramEven_8u_C3R_Ctx");
}

fn a_batch(t: &Test) {
    round_trip(t, "batch 64", "nppiMSEBatch_8u_C1R_Ctx");
}

fn a_known_difference(t: &Test) {
    t.report(t.scene(&t.npp(), "--save . values documented"), 1);
    let shown = replay(t, &t.npp(), "nppiMaxIndx_8u_C1R_Ctx-1.rnppcall").exits_with(1).stdout;
    shown.assert_has("pIndexX is 0 in NPP and 1 in rnpp").assert_has("the place of a tied extreme");
}

/// Each call takes a little over 400,000 bytes.
fn saving_stays_within_its_limit(t: &Test) {
    let scene = t.scene(&t.npp(), "--save calls --save-limit 1 values in_place 100000");
    let report = t.report(scene.envs(SPOILED), 1);
    report.of(ADD)["differences"][2]["not_saved"].as_str().unwrap().assert_has("--save-limit");
    let sizes = t.read_dir("calls").unwrap().into_iter().map(|file| file.metadata().unwrap().len());
    assert!((800_000..1 << 20).contains(&sizes.sum::<u64>()));
}

fn a_file_of_version_1_is_read(t: &Test) {
    let shown = replay(t, &t.mock(ABI), &kept(t)).envs(SPOILED).exits_with(1).stdout;
    shown
        .assert_has("oSizeROI = {8, 8}, pHist = {0x")
        .assert_has("nLevels = {3, 5, 9}")
        .assert_has_line("  pHist[1][2] is 10014 in NPP and 15 in rnpp");
}

fn another_release_of_npp_can_replay(t: &Test) {
    let shown = replay(t, &t.mock("cuda-12.0"), &kept(t)).succeeds();
    shown.assert_has_line("NPP 12.0.0 against rnpp for cuda-12.0").assert_has("is identical");
}

fn bad_files_get_clear_errors(t: &Test) {
    let good = t.read_binary_file(kept(t)).unwrap();
    let refused = |bytes: &[u8], text: &str| {
        t.write_file("file", bytes).unwrap();
        let ended = replay(t, &t.npp(), "file").exits_with(2);
        assert_eq!((&*ended.stdout, ended.stderr.assert_has(text).lines().count()), ("", 1));
    };
    let replaced = |from: &str, to: &str| {
        let at = good.windows(from.len()).position(|it| it == from.as_bytes()).unwrap();
        [&good[..at], to.as_bytes(), &good[at + from.len()..]].concat()
    };
    refused(b"", "is not a call that");
    refused(b"\x7fELF, or any other file", "is not a call that");
    refused(&replaced("call 1", "call 2"), "has version 2 of the format");
    refused(&replaced("\n", "\r\n"), "transfer in text mode");
    for at in (10..good.len()).step_by(23) {
        refused(&good[..at], "is damaged");
        refused(&[&good[..at], &[!good[at]], &good[at + 1..]].concat(), "is damaged");
    }
    // These have the right checksum.
    for (from, to, text) in [
        ("nppiHistogramEven", "nppiHistogramOdd", "rnpp has no function"),
        ("nppiHistogramEven_8u_C3R_Ctx", "nppsFree", "rnpp has no function"),
        ("_8u_C3R", "_8u_C4R", "its arguments are not those of"),
        ("cuda-13.0", "cuda-99.0", "rnpp has no ABI"),
        ("\"800000008\"", "\"7fffffff7fffffff\"", "is damaged"),
        ("\"800000008\"", "\"900000008\"", "its inputs do not fit"),
    ] {
        let mut bytes = replaced(from, to);
        bytes.truncate(bytes.len() - 4);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        refused(&bytes, text);
    }
    replay(t, &t.npp(), "absent").exits_with(2).stderr.assert_has("cannot read absent");
    replay(t, &t.npp(), ".").exits_with(2).stderr.assert_has("cannot read .");
}

fn it_needs_a_gpu_and_nvidias_npp(t: &Test) {
    let (file, npp) = (kept(t), t.npp());
    replay(t, &npp, &file)
        .env("STAND_IN_STATE", "no_device")
        .exits_with(2)
        .stderr
        .assert_has("no GPU");
    // The command also looks in the usual toolkit.
    if !t.path_exists("/usr/local/cuda/lib64") {
        let ended = replay(t, &npp, &file).env("LD_LIBRARY_PATH", t.stand_in()).exits_with(2);
        ended.stderr.assert_has("NVIDIA's libnppist is not found");
    }
}
