//! Compares the kernels with the host backend and with NVIDIA's NPP.

use crate::cases::{Case, Cases};
use crate::differences;
use crate::world::{World, report};
use anyhow::{Result, ensure};
use rnpp_catalog::{Abi, Reduction};
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
use rnpp_harness::library::Context;
use rnpp_harness::memory::{self, Device, Memory};
use rnpp_harness::staging::{Outcome, Scratch, Staged};

fn cases(row: &Reduction, abis: &[Abi]) -> Vec<Case> {
    let cases = Cases::new(row, abis, 2).with_values().with_boundaries();
    // A sanitizer makes a full grid too slow, and the smaller inputs take the same paths.
    if memory::is_sanitized() { cases.list } else { cases.with_grids().list }
}

/// Each case runs on dirty scratch at any address, and then again, as an awkward caller would
/// run it, on the scratch that the first call left. Both must give the same bits.
pub fn against_host(world: &World, row: &Reduction) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let (mut device, mut host) = (Device::new(gpu.stream()?)?, world.on_host());
    let mut failures = Vec::new();
    for (index, case) in cases(row, &[npp.abi]).into_iter().enumerate() {
        let input = case.input(row);
        let right = host.run(row, &input, case.placement)?;
        let scratch = Scratch { shift: index * 7 % 17, fill: [0xff, 0, 0x7f][index % 3] };
        device.clear();
        let staged = Staged::new(npp, row, &input, case.placement, scratch, &mut device)?;
        let first = staged.run(&device)?;
        staged.wipe_outputs(&device)?;
        let again = if index % 2 == 0 {
            replayed(&staged, &device)?
        } else {
            half_filled(&staged, &device, index)?
        };
        world.count("kernel results compared with the host backend");
        let same_bits =
            first.values.iter().map(|n| n.bits()).eq(again.values.iter().map(|n| n.bits()));
        if !first.agrees(&right, row.ulps) || !same_bits {
            failures.push(format!("{case:?}: got {first}, then {again}; the host gives {right}"));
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
    let fill = if index % 4 == 1 { 0u8 } else { 0xcd };
    // SAFETY: a context holds only integers.
    let unset: Context = unsafe { std::mem::transmute([fill; size_of::<Context>()]) };
    staged.collect(staged.call(&Context { stream: device.context().stream, ..unset }), device)
}

pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let (mut ours, mut theirs) = (world.on_gpu()?, world.on_nvidia()?);
    let mut failures = Vec::new();
    for case in cases(row, &[ours.npp.abi, theirs.npp.abi]) {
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
