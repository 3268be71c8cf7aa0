//! What is found in a call's results, and what the program gets.

use crate::assertions::Text;
use crate::machine::{ABI, Test};
use serde_json::json;

crate::tests! {
    in_place_calls_take_effect_once: Both,
    sources_may_be_the_destination: Both,
    one_wrong_element_of_a_large_signal_is_caught: Both,
    one_wrong_pixel_of_a_large_image_is_caught: Both,
    a_channels_array_and_a_batch_are_compared: Both,
    close_ends_at_the_documented_bound: Both,
    a_sum_is_as_close_as_its_terms_allow: Both,
    statuses_are_compared: Both,
    refused_calls_agree_with_nvidias: Both,
    documented_differences_get_their_headings: Gpu,
}

pub const ADD: &str = "nppsAddC_32f_I_Ctx";

fn in_place_calls_take_effect_once(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "values in_place 1000"), 0);
    assert_eq!(report.assert_counts(ADD, [5, 0, 0, 0]).stdout, "0 1009\n");
    report
        .stderr
        .assert_matches(
            "^function +calls +identical +close +different +skipped +worst +NPP us +rnpp us$",
        )
        .assert_matches(r"^nppsAddC_32f_I_Ctx +5 +5 +0 +0 +0 +- +[\d.]+ +[\d.]+$")
        .assert_matches(r"^Switching would (save|add) [\d.]+ us of GPU time");
}

fn sources_may_be_the_destination(t: &Test) {
    t.report(t.scene(&t.npp(), "values aliased 5000"), 0)
        .assert_counts("nppsAdd_32f_Ctx", [4, 0, 0, 0]);
}

/// On a GPU its copies are larger than what the tool keeps between calls.
fn one_wrong_element_of_a_large_signal_is_caught(t: &Test) {
    let length = if t.machine.has_gpu { 50_000_000 } else { 3_000_000 };
    let scene = t.scene(&t.mock(ABI), &format!("values in_place {length}"));
    let report = t.report(scene.env("MOCK_AT", (length - 1).to_string()), 1);
    // The program has the mock's results: 1009, and one unit in the last place for each call.
    assert_eq!(report.assert_counts(ADD, [0, 0, 5, 0]).stdout, "0 1009.00031\n");
    report
        .stderr
        .assert_has_line("Call 1 differs: nppsAddC_32f_I_Ctx")
        .assert_matches(&format!(
            "^  with nValue = 2.0, pSrcDst = 0x[0-9a-f]+, nLength = {length}$"
        ))
        .assert_has_line(&format!(
            "  pSrcDst[{}] is 1001.00006 in NPP and 1001.0 in rnpp",
            length - 1
        ))
        .assert_has_line("  nothing in docs/differences.md explains it");
    assert_eq!(report.of(ADD)["worst_difference"], 2f64.powi(-14));
    assert_eq!(report.of(ADD)["differences"].as_array().unwrap().len(), 3);
}

fn one_wrong_pixel_of_a_large_image_is_caught(t: &Test) {
    let (name, mock) = ("nppiIntegral_8u32s_C1R_Ctx", t.mock(ABI));
    let at = |x: u32, y: u32| {
        t.scene(&mock, "values integral 2048").env("MOCK_AT", (y * 2051 + x).to_string())
    };
    for (x, y) in [(2048, 2048), (77, 1500)] {
        let difference =
            &t.report(at(x, y), 1).assert_counts(name, [0, 0, 1, 0]).of(name)["differences"][0]
                .clone();
        assert_eq!(difference["element"], format!("pDst(x = {x}, y = {y})"));
        assert_eq!(difference["differing_values"], 1);
        assert_eq!(difference["arguments"][4], "oSizeROI = {2048, 2048}");
    }
    // The padding between rows is no output.
    t.report(at(2049, 9), 0).assert_counts(name, [1, 0, 0, 0]);
}

fn a_channels_array_and_a_batch_are_compared(t: &Test) {
    for (scene, name, element) in [
        ("values histogram 64", "nppiHistogramEven_8u_C3R_Ctx", "pHist[1][2]"),
        ("values batch 64", "nppiMSEBatch_8u_C1R_Ctx", "pMSE[2]"),
    ] {
        assert_eq!(t.report(t.scene(&t.npp(), scene), 0).of(name)["skipped"], 0);
        let report =
            t.report(t.scene(&t.mock(ABI), scene).envs([("MOCK_AT", "2"), ("MOCK_BY", "9999")]), 1);
        let difference = &report.of(name)["differences"][0];
        assert_eq!(difference["element"], element);
        let number = |text: &str| text.trim().parse::<f32>().unwrap();
        assert_eq!(number(difference["npp"].as_str().unwrap()), number(&report.stdout));
    }
}

/// `Exp` is within 3 ulp.
fn close_ends_at_the_documented_bound(t: &Test) {
    let name = "nppsExp_32f_Ctx";
    let off_by = |ulps| {
        t.scene(&t.mock(ABI), "values exponential 100").envs([("MOCK_AT", "9"), ("MOCK_BY", ulps)])
    };
    let report = t.report(off_by("3"), 0);
    let worst = report.assert_counts(name, [0, 1, 0, 0]).of(name)["worst_difference"].as_f64();
    assert_eq!(worst.unwrap() as f32, 3.0 * f32::EPSILON);
    t.report(off_by("4"), 1).assert_counts(name, [0, 0, 1, 0]);
    // These bits make a NaN of 1.
    let report = t.report(off_by("1077936128"), 1);
    report.stderr.assert_has("pDst[9] is NaN in NPP and 1.0 in rnpp").assert_matches(" inf +- +-$");
}

/// The bound is 2e-5 of 2^21, which is 42. The mock makes 32 and then 64 of the sum, which is 1.
fn a_sum_is_as_close_as_its_terms_allow(t: &Test) {
    for (doublings, status, counts) in [(5, 0, [0, 1, 0, 0]), (6, 1, [0, 0, 1, 0])] {
        let scene = t.scene(&t.mock(ABI), "values cancelling 3").env("MOCK_AT", "0");
        let report = t.report(scene.env("MOCK_BY", (doublings << 23).to_string()), status);
        report.assert_counts("nppsSum_32f_Ctx", counts);
    }
}

fn statuses_are_compared(t: &Test) {
    let report = t.report(t.scene(&t.mock(ABI), "values in_place 10").env("MOCK_STATUS", "-6"), 1);
    assert_eq!(report.assert_counts(ADD, [0, 0, 5, 0]).stdout, "-6 19\n");
    report
        .stderr
        .assert_has_line("  status is -6 in NPP and 0 in rnpp")
        .assert_has_line("  may be explained in docs/differences.md: Arguments");
}

/// NVIDIA's library needs no GPU to refuse a call.
fn refused_calls_agree_with_nvidias(t: &Test) {
    let report = t.report(t.scene(&t.nvidia(), "values refused 16"), 0);
    report.assert_counts("nppiMinMax_8u_C1R_Ctx", [6, 0, 0, 1]);
    report
        .stderr
        .assert_has("Skipped 1 call of nppiMinMax_8u_C1R_Ctx: its arguments reach outside");
}

fn documented_differences_get_their_headings(t: &Test) {
    use rnpp_catalog::differences::headings::*;
    let report = t.report(t.scene(&t.npp(), "values documented"), 1);
    println!("{}", report.stderr);
    for (name, index, heading, values) in [
        ("nppiMaxIndx_8u_C1R_Ctx", 0, TIED_PLACE, ["0", "1"]),
        ("nppiMaxIndx_8u_C1R_Ctx", 1, PLACE_OF_LEAST, ["-2147483648", "0"]),
        ("nppsSqr_16sc_ISfs_Ctx", 0, FAR_SCALES, ["2848", "2849"]),
    ] {
        let difference = &report.of(name)["differences"][index];
        assert!(
            difference["headings"].as_array().unwrap().contains(&json!(heading)),
            "{difference}"
        );
        assert_eq!([&difference["npp"], &difference["rnpp"]], values, "{difference}");
    }
}
