//! Holds both backends to the model, and the kernels to NVIDIA's NPP.

use super::{Purpose, Subject, headings};
use crate::awkward;
use crate::world::{World, report};
use anyhow::{Context as _, Result, ensure};
use rnpp_catalog::Abi;
use rnpp_harness::call::Case;
use rnpp_harness::memory::{self, Device};

/// Runs `test` on each case that all `abis` can take, and reports the failures together.
fn each_case(
    subject: &dyn Subject,
    purpose: Purpose,
    abis: &[Abi],
    mut test: impl FnMut(usize, &Case) -> Result<()>,
) -> Result<()> {
    let mut cases = subject.cases(purpose);
    if !abis.iter().all(|abi| abi.has_negative_steps()) {
        cases.retain(|case| case.buffers.iter().all(|(_, buffer)| !buffer.placement.bottom_up));
    }
    ensure!(!cases.is_empty(), "there are no cases");
    let failure = |(index, case): (usize, &Case)| {
        test(index, case).err().map(|error| format!("{}: {error:#}", case.name))
    };
    report(cases.iter().enumerate().filter_map(failure).collect())
}

pub fn on_host(world: &World, subject: &dyn Subject) -> Result<()> {
    let (mut host, signature) = (world.on_host(), subject.signature());
    each_case(subject, Purpose::Host, &[world.host.abi], |_, case| {
        let right = subject.model(case).context("the model gives nothing")?;
        world.count("host results compared with the model");
        subject.admit(case, &host.outputs(&signature, case)?, &right)
    })
}

pub fn on_gpu(world: &World, subject: &dyn Subject) -> Result<()> {
    let ((gpu, npp), signature) = (world.gpu()?, subject.signature());
    let (mut device, mut host) = (Device::new(gpu.stream()?)?, world.on_host());
    let purpose = if memory::is_sanitized() { Purpose::Sanitizer } else { Purpose::Gpu };
    each_case(subject, purpose, &[npp.abi], |index, case| {
        let right = subject.model(case).map_or_else(|| host.outputs(&signature, case), Ok)?;
        let outcome = awkward::twice(index, npp, &signature, case, &mut device)?;
        ensure!(outcome.status == 0, "it returned {}", outcome.status);
        world.count("kernel results compared with the model or the host backend");
        subject.admit(case, &outcome.outputs, &right)
    })
}

pub fn against_nvidia(world: &World, subject: &dyn Subject) -> Result<()> {
    let (mut ours, mut theirs) = (world.on_gpu()?, world.on_nvidia()?);
    let (signature, mut compared) = (subject.signature(), 0);
    each_case(subject, Purpose::Gpu, &[ours.npp.abi, theirs.npp.abi], |_, case| {
        if subject.suits_nvidia(case) {
            let (got, npp) = (ours.outputs(&signature, case)?, theirs.outputs(&signature, case)?);
            world.count(&verdict(subject.judge(case, &got, &npp)?));
            compared += 1;
        }
        Ok(())
    })?;
    ensure!(compared > 0, "no case suits NVIDIA's NPP");
    Ok(())
}

/// What a comparison with NPP is counted as.
pub fn verdict(difference: Option<&str>) -> String {
    assert!(
        difference.is_none_or(|it| headings::ALL.contains(&it)),
        "{difference:?} is no heading"
    );
    let known = |name| format!("known differences: {name}");
    difference.map_or("results equal to NPP's".into(), known)
}
