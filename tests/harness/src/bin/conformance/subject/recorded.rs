//! Results recorded from NVIDIA's NPP on a GPU, which test the host backend where there is none.
//!
//! A kind's file has a line for each function: its name, a checksum of the inputs, and each case's
//! outputs in Base64, with `|` between them.

use super::results::verdict;
use super::{Purpose, Subject, absent, narrowness};
use crate::world::{World, report};
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use rnpp_harness::call::{Case, Values};
use std::fmt::Write;

/// The functions that only a later release has, whatever their kind.
const LATER: &str = include_str!("../../../../../recorded/later.txt");

fn cases(subject: &dyn Subject) -> Vec<Case> {
    let mut cases = subject.cases(Purpose::Recorded);
    cases.retain(|case| subject.suits_nvidia(case));
    cases
}

fn checksum(cases: &[Case]) -> String {
    let buffers = cases.iter().flat_map(|case| &case.buffers);
    crate::reductions::recorded::checksum(buffers.flat_map(|(_, buffer)| buffer.values().bytes))
}

pub fn record(world: &World, subjects: &[Box<dyn Subject>]) -> Result<String> {
    let (mut nvidia, mut file) = (world.on_nvidia()?, crate::reductions::recorded::heading(world)?);
    let abi = nvidia.npp.abi;
    for subject in subjects.iter().filter(|subject| !absent::from(abi, &subject.signature().name)) {
        let (signature, cases) = (subject.signature(), cases(&**subject));
        write!(file, "{}|{}", signature.name, checksum(&cases))?;
        for case in &cases {
            let outputs = nvidia.outputs(&signature, case).context(signature.name.clone())?;
            let bytes: Vec<_> = outputs.into_iter().flat_map(|values| values.bytes).collect();
            write!(file, "|{}", BASE64.encode(bytes))?;
        }
        file.push('\n');
    }
    Ok(file)
}

/// The rest of a function's line in one of `files`.
pub fn line<'a>(files: &[&'a str], name: &str) -> Result<&'a str> {
    let mut lines = files.iter().flat_map(|file| file.lines());
    let line = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('|'));
    line.context("nothing is recorded: see `run record` in docs/testing.md")
}

/// Each recorded case, with the bytes of NPP's outputs.
pub fn results(subject: &dyn Subject, file: &str) -> Result<Vec<(Case, Vec<u8>)>> {
    let line = line(&[file, LATER], &subject.signature().name)?;
    let (fields, cases) = (line.split('|').collect::<Vec<_>>(), cases(subject));
    let current = fields[0] == checksum(&cases) && fields.len() == cases.len() + 1;
    ensure!(current, "the cases have changed: see `run record` in docs/testing.md");
    cases
        .into_iter()
        .zip(&fields[1..])
        .map(|(case, text)| Ok((case, BASE64.decode(text)?)))
        .collect()
}

pub fn check(world: &World, subject: &dyn Subject, file: &str) -> Result<()> {
    let (mut host, signature, mut failures) = (world.on_host(), subject.signature(), Vec::new());
    let mut compared = 0;
    for (case, recorded) in &results(subject, file)? {
        let (got, mut bytes) = (host.outputs(&signature, case)?, recorded.iter().copied());
        let next = |like: &Values| Values {
            part: like.part,
            bytes: bytes.by_ref().take(like.bytes.len()).collect(),
        };
        let mut npp: Vec<_> = got.iter().map(next).collect();
        let is_whole =
            bytes.len() == 0 && npp.iter().zip(&got).all(|(a, b)| a.bytes.len() == b.bytes.len());
        ensure!(is_whole, "{}: the recorded outputs have another length", case.name);
        for (output, (got, npp)) in got.iter().zip(&mut npp).enumerate() {
            if subject.is_as_recorded(case, output) {
                compared += 1;
            } else {
                npp.clone_from(got);
            }
        }
        match subject.judge(case, &got, &npp) {
            Ok(difference) => {
                world.count(&format!("recorded {}", verdict(difference)));
                if let Some(heading) = difference {
                    narrowness::of_outputs(world, subject, case, [&got, &npp], heading)
                        .context(case.name.clone())?;
                }
            }
            Err(mismatch) => failures.push(format!("{}: {mismatch:#}", case.name)),
        }
    }
    ensure!(compared > 0, "no recorded output is compared");
    report(failures)
}
