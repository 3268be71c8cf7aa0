//! The timing is fair. On the stand-in's clock, the library that runs first takes 10 microseconds
//! and the second 4.

use crate::assertions::{Outcome, Text};
use crate::machine::Test;
use crate::results::ADD;

crate::tests! {
    first_calls_are_left_out: StandIn,
    neither_library_always_runs_second: StandIn,
    a_function_that_waits_is_timed_without_the_gate: StandIn,
    gpu_time_is_that_of_the_program_alone: Gpu,
}

fn first_calls_are_left_out(t: &Test) {
    let report = t.report(t.scene(&t.npp(), "callers some 4").env("MOCK_LOAD", "5000"), 0);
    let line =
        "Switching would add 6.0 us of GPU time: 18.0 in NPP and 24.0 in rnpp, over 3 timed calls.";
    report.stderr.assert_has_line(line);
    assert!((report.json["saved_us"].as_f64().unwrap() + 6.0).abs() < 0.01);
    t.report(t.scene(&t.npp(), "callers some 1"), 0).stderr.assert_has("No call was timed");
}

/// That holds for each call in a loop's body, too.
fn neither_library_always_runs_second(t: &Test) {
    t.report(t.scene(&t.npp(), "--log log callers some 257"), 0);
    let log = t.log();
    for (start, stride) in [(1, 1), (1, 2), (2, 2), (1, 4)] {
        let sum = |key| {
            log[start..].iter().step_by(stride).map(|it| it[key].as_f64().unwrap()).sum::<f64>()
        };
        assert!((sum("npp_us") - sum("rnpp_us")).abs() <= 12.1, "for every {stride}");
    }
}

fn a_function_that_waits_is_timed_without_the_gate(t: &Test) {
    let scene =
        t.scene(&t.npp(), "callers some 10").envs([("STAND_IN_JIT", "1"), ("MOCK_SLEEP", "3000")]);
    assert_eq!(t.report(scene, 0).of(ADD)["timed"], 6);
}

/// Large calls that are queued keep the GPU busy, so the program's own clock gives their time. This
/// also prints what the tool costs.
fn gpu_time_is_that_of_the_program_alone(t: &Test) {
    let (npp, number) = (t.npp(), |text: &str| text.trim().parse::<f64>().unwrap());
    for length in ["1000", "1000000", "25000000"] {
        let alone =
            number(&t.with(&npp, &t.program("callers", &npp)).args(["speed", length]).succeeds());
        let report = t.report(t.scene(&npp, &format!("callers speed {length}")), 0);
        let [timed, theirs, ours] =
            ["timed", "npp_us", "rnpp_us"].map(|key| report.of(ADD)[key].as_f64().unwrap());
        let (under, theirs, ours) = (number(&report.stdout), theirs / timed, ours / timed);
        println!(
            "\n{ADD} of {length}: {alone} us alone, {under} under the tool, which gives {theirs:.1} for NPP \
             and {ours:.1} for rnpp over {timed} calls"
        );
        assert!(timed >= 45.0 && (length != "25000000" || (theirs / alone - 1.0).abs() < 0.15));
    }
}
