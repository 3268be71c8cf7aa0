//! A reduction's blocks pass their results through the caller's scratch, as "posts" with a tag that
//! every replay of a graph shares. These cases try to make a call take a wrong post or miss one.

use super::overlap::Start;
use super::{Job, Traversal, Work};
use crate::any::{FUNCTIONS, Row};
use crate::world::World;
use crate::{Needs, Suite};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Role;
use rnpp_harness::call::Case;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use rnpp_harness::memory::Memory;

/// One reduction in this many is tested, which reaches every layout and family of operators.
const STRIDE: usize = 13;

pub fn add_tests(suite: &mut Suite) {
    let reductions = FUNCTIONS.iter().filter(|it| matches!(it.row, Row::Reduction(_)));
    for function in reductions.step_by(STRIDE) {
        let name = format!("gpu::callers::posts::{}", function.signature.name);
        suite.add(name, Needs::Gpu, move |world| {
            let stage = |seed| Work::new(world, function, seed)?.stage_lean(world);
            let jobs = (0..3).map(stage).collect::<Result<Vec<_>>>()?;
            replays_on_new_data(&stage(3)?, &jobs).context("replays on new data")?;
            one_scratch(world, function, &jobs).context("calls with one scratch")?;
            clones(world, &jobs[0]).context("replays that overlap")
        });
    }
}

/// The graph of `job` is replayed on the data of each of the others, while its scratch stays as the
/// last replay left it. That must be with no post in it.
fn replays_on_new_data(job: &Job, others: &[Job]) -> Result<()> {
    let (device, scratch) = (&job.device, job.scratch().next().context("no scratch")?);
    let (graph, status) = device.stream.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.call())?;
    let zeros = vec![0; scratch.bytes];
    // SAFETY: this is its scratch, whole.
    unsafe { device.write(scratch.origin, &zeros)? };
    for other in others {
        let blocks = || job.staged.blocks.iter().zip(&other.staged.blocks);
        // SAFETY: the jobs have the same layout, so each copy is of one whole block to its twin.
        unsafe {
            for (own, theirs) in blocks().filter(|(own, theirs)| own.bytes != theirs.bytes) {
                device.write(own.address, &theirs.bytes)?;
            }
            graph.launch(&device.stream)?;
            ensure!(device.read(scratch.origin, scratch.bytes)? == zeros, "a post was left");
            for (own, theirs) in blocks().filter(|(own, _)| own.output.is_some()) {
                other.device.write(theirs.address, &device.read(own.address, own.bytes.len())?)?;
            }
        }
        other.verify(status)?;
    }
    Ok(())
}

/// Calls on several streams overlap, and overwrite each other's posts. That is the caller's fault,
/// but it must not hang the GPU, and the results are right all the same.
fn one_scratch(world: &World, function: Traversal, jobs: &[Job]) -> Result<()> {
    let name = function.signature.param(Role::Scratch).context("no scratch")?.name;
    let shared = jobs[0].scratch().next().context("no scratch")?.origin;
    let change = Case::default().with_int(name, shared as i64);
    for _ in 0..4 {
        let start = Start::new(world)?;
        for job in jobs {
            start.hold(&job.device.stream)?;
            let call = job.staged.changed(world.gpu()?.1, false, &change)?;
            // SAFETY: these are the staged arguments, and a scratch of the same size.
            ensure!((0..3).all(|_| unsafe { call.call(&job.device.context()) } == 0), "it failed");
        }
        start.fire();
        jobs.iter().try_for_each(|job| job.verify(0))?;
    }
    Ok(())
}

/// Two instances of one graph run at once, with the same tag, scratch and outputs. Each can erase
/// posts that the other is waiting for.
fn clones(world: &World, job: &Job) -> Result<()> {
    let streams = [&job.device.stream, &world.gpu()?.0.stream()?];
    let (graphs, status) =
        streams[0].capture_clones::<2, _>(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.call())?;
    for (graph, stream) in graphs.iter().zip(streams) {
        graph.launch(stream).and(stream.wait())?;
    }
    for _ in 0..4 {
        let start = Start::new(world)?;
        for (graph, stream) in graphs.iter().zip(streams) {
            start.hold(stream)?;
            (0..3).try_for_each(|_| graph.launch(stream))?;
        }
        start.fire();
        streams[1].wait()?;
        job.verify(status)?;
    }
    Ok(())
}
