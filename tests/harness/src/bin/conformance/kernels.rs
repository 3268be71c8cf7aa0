//! Compares the kernels with the model, the host backend and NVIDIA's NPP.

use crate::cases::Cases;
use crate::differences;
use crate::model::{self, Expected};
use crate::world::{World, report};
use anyhow::{Result, ensure};
use rnpp_catalog::{Abi, Layout, Reduction};
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
use rnpp_harness::library::Context;
use rnpp_harness::memory::{self, Device, Memory};
use rnpp_harness::staging::{Outcome, Scratch, Staged};

fn cases<'a>(row: &'a Reduction, abis: &[Abi]) -> Cases<'a> {
    Cases::new(row, abis, 2).with_values().with_boundaries().with_grids()
}

/// From this many bytes of integers on, the model is too slow, and the host stands in for it.
const MODEL_BYTES: usize = 1 << 20;

/// Each case runs on dirty scratch at any address, and then again, as an awkward caller would
/// run it, on the scratch that the first call left. Both must give the same bits.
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
        let scratch = Scratch { shift: index * 7 % 17, fill: [0xff, 0, 0x7f][index / 3 % 3] };
        device.clear();
        let staged = Staged::new(npp, row, &input, case.placement, scratch, &mut device)?;
        let first = staged.run(&device)?;
        staged.wipe_outputs(&device)?;
        let again = if index % 3 == 0 {
            replayed(&staged, &device)?
        } else {
            half_filled(&staged, &device, index)?
        };
        world.count("kernel results compared with the host backend");
        let same_bits =
            first.values.iter().map(|n| n.bits()).eq(again.values.iter().map(|n| n.bits()));
        if !right.admits(&first) || !right.admits(&on_host) || !same_bits {
            failures.push(format!(
                "{case:?}: got {first}, then {again}; the host gives {on_host}, the model {right}"
            ));
        }
    }
    report(failures)
}

/// The second replay of a captured call.
fn replayed(staged: &Staged, device: &Device) -> Result<Outcome> {
    let stream = &device.stream;
    let (graph, status) =
        stream.capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, || staged.call(&stream.context))?;
    ensure!(status == 0, "a captured call returned {status}");
    graph.launch(stream)?;
    staged.wipe_outputs(device)?;
    graph.launch(stream)?;
    staged.collect(status, device)
}

/// A call whose context has zeros or rubbish in every field but the stream.
fn half_filled(staged: &Staged, device: &Device, index: usize) -> Result<Outcome> {
    let fill = if index % 3 == 1 { 0u8 } else { 0xcd };
    // SAFETY: a context holds only integers.
    let unset: Context = unsafe { std::mem::transmute([fill; size_of::<Context>()]) };
    staged.collect(staged.call(&Context { stream: device.context().stream, ..unset }), device)
}

pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let (mut ours, mut theirs) = (world.on_gpu()?, world.on_nvidia()?);
    // The recorded results cover every kind of value, so most functions get a share of the cases.
    let stride = if rnpp_harness::is_core(row) { 1 } else { 3 };
    let mut failures = Vec::new();
    for case in cases(row, &[ours.npp.abi, theirs.npp.abi]).list.into_iter().step_by(stride) {
        let input = case.input(row);
        let (got, npp) =
            (ours.run(row, &input, case.placement)?, theirs.run(row, &input, case.placement)?);
        match differences::judge(row, &input, &got, &npp) {
            Ok(kind) => world.count(&kind),
            Err(mismatch) => failures.push(format!("{case:?}: {mismatch}")),
        }
    }
    report(failures)
}
