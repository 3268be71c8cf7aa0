//! Compares the kernels with the model, the host backend and NVIDIA's NPP.

use crate::awkward;
use crate::reductions::cases::Cases;
use crate::reductions::differences;
use crate::reductions::model::{self, Expected};
use crate::subject::results::verdict;
use crate::world::{World, report};
use anyhow::{Context, Result};
use rnpp_catalog::{Abi, Layout, Reduction};
use rnpp_harness::memory::{self, Device};
use rnpp_harness::reduction::{self, Results};

pub fn cases<'a>(row: &'a Reduction, abis: &[Abi]) -> Cases<'a> {
    Cases::new(row, abis, 2).with_values().with_boundaries().with_grids()
}

/// From this many bytes of integers on, the model is too slow, and the host stands in for it.
const MODEL_BYTES: usize = 1 << 20;

pub fn against_host(world: &World, row: &Reduction) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let (mut device, mut host) = (Device::new(gpu.stream()?)?, world.on_host());
    let mut failures = Vec::new();
    let cases = match cases(row, &[npp.abi]) {
        // A sanitizer is slow, so it gets a share of the cases, with the last, of many blocks.
        cases if memory::is_sanitized() => cases.list.into_iter().rev().step_by(11).collect(),
        // Other rows with the same kernels fill the GPU.
        cases if row.layout == Layout::AC4 || row.pooled && row.layout != Layout::C3 => cases.list,
        cases => cases.with_full_grids().list,
    };
    for (index, case) in cases.into_iter().enumerate() {
        let input = case.input(row);
        let on_host = host.run(row, &input, case.placement)?;
        let right = if input.planes[0].len() < MODEL_BYTES || row.element().is_float() {
            model::expect(row, &input)
        } else {
            Expected(
                on_host
                    .values
                    .iter()
                    .map(|&value| (value, value.value().abs().min(f64::MAX)))
                    .collect(),
            )
        };
        let call = input.case(row, case.placement);
        let got = awkward::twice(index, npp, &row.signature(), &call, &mut device);
        let got = Results::from(got.with_context(|| format!("{case:?}"))?);
        world.count("kernel results compared with the host backend");
        if !right.admits(&got) || !right.admits(&on_host) {
            failures
                .push(format!("{case:?}: got {got}; the host gives {on_host}, the model {right}"));
        }
    }
    report(failures)
}

pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let nvidia = if reduction::needs_null_stream(&row.name) {
        World::on_nvidia_s_null_stream
    } else {
        World::on_nvidia
    };
    let (mut ours, mut theirs) = (world.on_gpu()?, nvidia(world)?);
    // The recorded results cover every kind of value, so most functions get a share of the cases.
    let stride = if reduction::is_core(row) { 1 } else { 3 };
    let mut failures = Vec::new();
    for case in cases(row, &[ours.npp.abi, theirs.npp.abi]).list.into_iter().step_by(stride) {
        let input = case.input(row);
        let (got, npp) =
            (ours.run(row, &input, case.placement)?, theirs.run(row, &input, case.placement)?);
        match differences::judge(row, &input, &got, &npp) {
            Ok(kind) => world.count(&verdict(kind)),
            Err(mismatch) => failures.push(format!("{case:?}: {mismatch}")),
        }
    }
    report(failures)
}
