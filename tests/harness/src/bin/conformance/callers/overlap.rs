//! Calls that meet other kernels, and each other, on the GPU.

use super::gate::Gate;
use super::{Job, Traversal, Work};
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_harness::cu;
use rnpp_harness::cuda::Stream;
use rnpp_harness::cuda::sys::CUevent;
use rnpp_harness::memory::Memory;
use std::ptr::null_mut;
use std::thread;
use std::time::Duration;

/// An event that fires when the host says so. Streams that wait for it all start together.
pub struct Start {
    gate: Gate,
    _holder: Stream,
    event: usize,
}

// SAFETY: other threads only make their streams wait for the event.
unsafe impl Sync for Start {}

impl Start {
    pub fn new(world: &World) -> Result<Start> {
        let (holder, gate, mut event) = (world.gpu()?.0.stream()?, Gate::new()?, null_mut());
        // SAFETY: the kernel copies nothing, the stream is live, and it writes one handle.
        unsafe {
            gate.hold(&holder, 0, 0, 0)?;
            cu!(cuEventCreate(&mut event, 0));
            cu!(cuEventRecord(event, holder.handle()));
        }
        Ok(Start { gate, _holder: holder, event: event as usize })
    }

    /// Makes `stream` wait for the event.
    pub fn hold(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are live.
        unsafe { cu!(cuStreamWaitEvent(stream.handle(), self.event as CUevent, 0)) };
        Ok(())
    }

    /// Queues the job's call `times` times on `stream`, behind the event.
    pub fn queue(&self, job: &Job, stream: &Stream, times: usize) -> Result<()> {
        self.hold(stream)?;
        ensure!((0..times).all(|_| job.staged.call(&stream.context) == 0), "a call failed");
        Ok(())
    }

    pub fn fire(&self) {
        self.gate.open();
    }
}

/// The kernel after the call asks to start early and never waits, yet sees the call's output.
pub fn early_kernel_after(world: &World, function: Traversal) -> Result<()> {
    let mut job = Job::on_new_stream(world, function, 0)?;
    let output = job.staged.blocks.iter().find(|block| block.output.is_some());
    let (output, bytes) = output.map(|it| (it.address, it.bytes.len())).context("no output")?;
    let seen = job.device.reserve(bytes)?;
    for round in 0..5 {
        let gate = job.hold()?;
        let status = job.call();
        // SAFETY: both blocks have that many bytes.
        unsafe {
            gate.copy_early(&job.device.stream, seen, output, bytes)?;
            gate.open();
            let is_current = job.device.read(seen, bytes)? == job.device.read(output, bytes)?;
            ensure!(is_current, "in round {round} the next kernel read a stale output");
        }
        job.verify(status)?;
    }
    Ok(())
}

/// Their launches interleave. Each has its own scratch.
pub fn threads_on_one_stream(world: &World, function: Traversal) -> Result<()> {
    let stream = world.gpu()?.0.stream()?;
    let stage = |seed| Work::new(world, function, seed)?.stage_lean(world);
    let jobs = (0..4).map(stage).collect::<Result<Vec<_>>>()?;
    thread::scope(|scope| {
        for job in &jobs {
            let context = &stream.context;
            scope.spawn(move || assert!((0..200).all(|_| job.staged.call(context) == 0)));
        }
    });
    stream.wait()?;
    jobs.iter().try_for_each(|job| job.verify(0))
}

/// Runs `test` on 32 calls of each traversal, and on 32 reductions that each fill the GPU.
fn in_crowds(
    world: &World,
    all: &[Traversal],
    test: impl Fn(&[Job], &Start) -> Result<()>,
) -> Result<()> {
    let usual = all.iter().map(|function| Work::new(world, function, 0));
    for work in [Work::with_length(world, all[0], 0, 1 << 23)].into_iter().chain(usual) {
        let work = work?;
        let jobs = (0..32).map(|_| work.clone().stage_lean(world)).collect::<Result<Vec<_>>>()?;
        jobs[0].verify(jobs[0].call())?;
        test(&jobs, &Start::new(world)?)?;
        // SAFETY: it takes nothing.
        unsafe { cu!(cuCtxSynchronize()) };
        jobs.iter().try_for_each(|job| job.verify(0))?;
    }
    Ok(())
}

/// Each stream is destroyed while its calls are still queued.
pub fn short_lived_streams(world: &World, all: &[Traversal]) -> Result<()> {
    in_crowds(world, all, |jobs, start| {
        jobs.iter().try_for_each(|job| start.queue(job, &world.gpu()?.0.stream()?, 4))?;
        start.fire();
        Ok(())
    })
}

/// Each thread exits while its calls are still queued on its per-thread stream.
pub fn short_lived_threads(world: &World, all: &[Traversal]) -> Result<()> {
    in_crowds(world, all, |jobs, start| {
        let queue = |job| start.queue(job, &world.gpu()?.0.default_stream(Stream::PER_THREAD), 4);
        thread::scope(|scope| {
            let threads: Vec<_> = jobs.iter().map(|job| scope.spawn(move || queue(job))).collect();
            thread::sleep(Duration::from_millis(50));
            start.fire();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a thread panicked"))
        })
    })
}
