//! Every symbol is called under the tool, whose verdict on each call must be that of the
//! conformance tests. Those have a model of each function, which the tool lacks.

use crate::assertions::{Outcome, assert_none};
use crate::machine::{ABI, Test};
use rnpp_catalog::Library;
use rnpp_catalog::differences::headings::{self, *};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use xshell::cmd;

crate::tests! {
    every_function_gets_the_verdict_of_the_conformance_tests: Both,
}

fn every_function_gets_the_verdict_of_the_conformance_tests(t: &Test) {
    let (npp, program) = (t.npp(), format!("{}/target/release/conformance", t.machine.root));
    let compare = t.compare(&npp).args(["--abi", ABI, "--log", "log", &program, "compared"]);
    let report =
        compare.env("NPP_LIBRARY_DIR", &npp.folder).env("RNPP_LIBRARY", t.librnpp(npp.abi)).ends();
    // The program's own message comes before the long report.
    assert_eq!(report.status, Some(1), "{:.2000}\n{}", report.stderr, report.summary);
    let mut verdicts = BTreeMap::<_, VecDeque<_>>::new();
    for line in t.log() {
        verdicts.entry(line["name"].as_str().unwrap().to_owned()).or_default().push_back(line);
    }
    let symbols = verdicts.len();

    let (mut tally, mut found, mut wrong) =
        (BTreeMap::<_, u32>::new(), BTreeSet::new(), Vec::new());
    for line in report.stdout.lines() {
        let [name, said, _, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        if said == "failed" {
            wrong.push(line.into());
            continue;
        }
        let call = verdicts.get_mut(name).and_then(VecDeque::pop_front).unwrap();
        let is_named = call["headings"].as_array().is_some_and(|all| all.contains(&json!(said)));
        let agreement = match (said, call["verdict"].as_str().unwrap()) {
            ("identical", "identical") => Some("bit-identical"),
            ("equal", "close") => Some("close"),
            ("equal", "different") => stricter(name, &call),
            (_, "different") if is_named => {
                found.insert(said);
                Some("different, with the heading that the conformance tests give")
            }
            _ => None,
        };
        match agreement {
            Some(agreement) => *tally.entry(agreement).or_default() += 1,
            None => wrong.push(format!("{line}\t{call}")),
        }
    }
    // What is left are the size queries, the allocators and nppiEvenLevelsHost.
    let is_bad = |call: &&Value| call["verdict"] != "identical" && call["verdict"] != "close";
    wrong.extend(verdicts.values().flatten().filter(is_bad).map(Value::to_string));

    println!(
        "\n{symbols} symbols were called, and {} of {} headings found",
        found.len(),
        headings::ALL.len()
    );
    tally.iter().for_each(|(what, count)| println!("{count:>9} calls were {what}"));
    wrong.iter().take(3000).for_each(|line| println!("{line}"));
    assert!(wrong.is_empty(), "the tool disagrees on {} calls", wrong.len());
    assert_none(uncalled(t, &verdicts.into_keys().collect()), "never called");
    if t.machine.has_gpu {
        // `results::documented_differences_get_their_headings` has these.
        found.extend([FAR_SCALES, PLACE_OF_LEAST]);
        assert_none(headings::ALL.iter().filter(|it| !found.contains(*it)), "never found");
    }
}

/// The symbols that the library under the tool has, and that were not called.
fn uncalled(t: &Test, called: &BTreeSet<String>) -> Vec<String> {
    let files = ["npps", "nppist"].map(|name| format!("{}/lib{name}.so.13", t.npp().folder));
    let listing = cmd!(t, "nm -D --defined-only -j {files...}").read().unwrap();
    let present: BTreeSet<_> = listing.lines().filter_map(|line| line.split('@').next()).collect();
    let all = [Library::Npps, Library::Nppist].map(Library::symbols).concat();
    all.into_iter().filter(|name| present.contains(&**name) && !called.contains(name)).collect()
}

/// The two kinds of call in which the tool reports what the conformance tests put down to NPP's
/// rounding. A user would want to know of both.
fn stricter(name: &str, call: &Value) -> Option<&'static str> {
    let is_named =
        |heading| call["headings"].as_array().is_some_and(|all| all.contains(&json!(heading)));
    let is_score = ["nppiCrossCorr", "nppiSqrDistance"].iter().any(|start| name.starts_with(start));
    if is_score && name.contains("Sfs") && call["worst_difference"] == 1.0 {
        Some("different by the rounding of a score to a byte")
    } else {
        // The model's bounds for these grow with the number of values, or end with the type's range.
        let headings = [RANGE, OFFSET_DEVIATION, OFFSET_QUALITY, LATER_QUALITY];
        headings
            .into_iter()
            .any(is_named)
            .then_some("different by the tool's tighter bound, with a heading")
    }
}
