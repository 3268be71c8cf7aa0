//! Results recorded from NVIDIA's NPP on a GPU, which test the host backend where there is none.
//!
//! A kind's file has a line for each function: its name, a checksum of the inputs, and each case's
//! outputs in Base64, with `|` between them.

use super::results::verdict;
use super::{Purpose, Subject};
use crate::world::{World, report};
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use rnpp_harness::call::{Case, Values};
use std::fmt::Write;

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
    for subject in subjects.iter().filter(|subject| world.nvidia_has(&subject.signature())) {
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

/// The rest of a function's line. One that the recorded release lacks has none.
pub fn line<'a>(file: &'a str, name: &str) -> Option<&'a str> {
    file.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('|'))
}

pub fn check(world: &World, subject: &dyn Subject, line: &str) -> Result<()> {
    let (fields, cases) = (line.split('|').collect::<Vec<_>>(), cases(subject));
    let current = fields[0] == checksum(&cases) && fields.len() == cases.len() + 1;
    ensure!(current, "the cases have changed: see `run record` in docs/testing.md");

    let (mut host, signature, mut failures) = (world.on_host(), subject.signature(), Vec::new());
    for (case, recorded) in
        cases.iter().zip(&fields[1..]).filter(|(case, _)| subject.is_as_recorded(case))
    {
        let (got, mut bytes) =
            (host.outputs(&signature, case)?, BASE64.decode(recorded)?.into_iter());
        let next = |like: &Values| Values {
            part: like.part,
            bytes: bytes.by_ref().take(like.bytes.len()).collect(),
        };
        match subject.judge(case, &got, &got.iter().map(next).collect::<Vec<_>>()) {
            Ok(difference) => world.count(&format!("recorded {}", verdict(difference))),
            Err(mismatch) => failures.push(format!("{}: {mismatch:#}", case.name)),
        }
    }
    report(failures)
}
