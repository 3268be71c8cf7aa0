//! The ways in which real programs use streams, threads, contexts and graphs. Each of these has
//! the GPU to itself.

use crate::Needs;
use crate::cases::{Case, Data};
use crate::gate::Gate;
use crate::model::{self, Expected};
use crate::world::World;
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role};
use rnpp_harness::cu;
use rnpp_harness::cuda::Stream;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use rnpp_harness::cuda::sys::{CUcontext, CUpointer_attribute};
use rnpp_harness::input::{Input, Placement, Scalars};
use rnpp_harness::library::Npp;
use rnpp_harness::memory::{Device, Memory};
use rnpp_harness::staging::Staged;
use std::ptr::null_mut;
use std::thread;
use std::time::Duration;

type Test = fn(&World, &Reduction) -> Result<()>;

/// A function of each library with one source, and one with every kind of plane.
pub const FUNCTIONS: [&str; 3] =
    ["nppsNorm_Inf_32f", "nppiMinMax_8u_C1R", "nppiNormRel_L2_16u_C3CMR"];

pub const CASES: [(&str, Needs, Test); 10] = [
    ("stream_order", Needs::Gpu, stream_order),
    ("plain_stream", Needs::GpuAndNvidia, plain_stream),
    ("independent_streams", Needs::Gpu, independent_streams),
    ("threads", Needs::Gpu, threads),
    ("many_streams", Needs::Gpu, many_streams),
    ("result_memory", Needs::Gpu, result_memory),
    ("own_context", Needs::Gpu, own_context),
    ("no_context", Needs::Gpu, no_context),
    ("first_call_captured", Needs::Gpu, first_call_captured),
    ("graphs_side_by_side", Needs::Gpu, graphs_side_by_side),
];

/// A call of many blocks on a stream, and its right outcome.
struct Job<'a> {
    device: Device,
    staged: Staged<'a>,
    right: Expected,
}

impl<'a> Job<'a> {
    fn new(npp: &Npp, row: &'a Reduction, stream: Stream, seed: u64) -> Result<Job<'a>> {
        let (width, height) = if row.domain() == Domain::Image { (613, 413) } else { (250_003, 1) };
        let case =
            Case { width, height, data: Data::Planted, placement: Placement::default(), seed };
        let input = Input { scalars: Scalars::default(), ..case.input(row) };
        let mut device = Device::new(stream)?;
        let staged = Staged::simply(npp, row, &input, &mut device)?;
        device.stream.wait()?;
        Ok(Job { device, staged, right: model::expect(row, &input) })
    }

    fn on_new_stream(world: &World, row: &'a Reduction, seed: u64) -> Result<Job<'a>> {
        let (gpu, npp) = world.gpu()?;
        Job::new(npp, row, gpu.stream()?, seed)
    }

    fn call(&self) -> i32 {
        self.staged.call(&self.device.context())
    }

    /// Checks the outputs, and wipes them for the next call.
    fn verify(&self, status: i32) -> Result<()> {
        let got = self.staged.collect(status, &self.device)?;
        ensure!(self.right.admits(&got), "got {got}, not {}", self.right);
        self.staged.wipe_outputs(&self.device)?;
        self.device.stream.wait()
    }

    /// Empties the source, and holds the stream with a kernel that fills it again at its end.
    fn hold(&mut self) -> Result<Gate> {
        self.verify(self.call())?;
        let (bytes, source) = (&self.staged.planes[0].1.bytes, self.staged.planes[0].0);
        let (gate, copy) = (Gate::new()?, self.device.place(bytes)?);
        // SAFETY: both blocks are as long as the source.
        unsafe {
            self.device.write(source, &vec![0; bytes.len()])?;
            gate.hold(&self.device.stream, source, copy, bytes.len())?;
        }
        Ok(gate)
    }

    /// `call` returns at once on a held stream, and sees what the kernel before it writes.
    fn behind_gate(&mut self, call: impl Fn(&Job) -> Result<i32>) -> Result<()> {
        let gate = self.hold()?;
        let status = call(self)?;
        thread::sleep(Duration::from_millis(5));
        ensure!(!self.device.stream.is_idle(), "the call waited for its stream");
        gate.open();
        self.verify(status)
    }
}

/// The second stream is made after the first is destroyed, and may get its handle.
fn stream_order(world: &World, row: &Reduction) -> Result<()> {
    (0..2).try_for_each(|seed| {
        Job::on_new_stream(world, row, seed)?.behind_gate(|job| Ok(job.call()))
    })
}

fn plain_stream(world: &World, row: &Reduction) -> Result<()> {
    let (npp, set_stream) = (world.gpu()?.1, world.nvidia()?.function("nppSetStream")?);
    let mut job = Job::on_new_stream(world, row, 0)?;
    // SAFETY: it takes one stream, which is live while it is set.
    let set = |stream: usize| unsafe { set_stream.status(&[stream as u64], None) };
    ensure!(set(job.device.context().stream) == 0, "nppSetStream failed");
    let outcome = job.behind_gate(|job| job.staged.call_plain(npp));
    set(Stream::NULL);
    outcome
}

fn independent_streams(world: &World, row: &Reduction) -> Result<()> {
    let others =
        (1..4).map(|seed| Job::on_new_stream(world, row, seed)).collect::<Result<Vec<_>>>()?;
    Job::on_new_stream(world, row, 0)?.behind_gate(|held| {
        let status = held.call();
        others.iter().try_for_each(|job| job.verify(job.call()))?;
        Ok(status)
    })
}

fn threads(world: &World, row: &Reduction) -> Result<()> {
    let work = |seed| -> Result<()> {
        let (gpu, npp) = world.gpu()?;
        let job = Job::new(npp, row, gpu.default_stream(Stream::PER_THREAD), seed)?;
        // Calls go in bursts, so that they also overlap each other on one stream.
        (0..100).try_for_each(|_| job.verify((0..10).map(|_| job.call()).min().unwrap_or(-1)))
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..8).map(|seed| scope.spawn(move || work(seed))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a thread panicked"))
    })
}

/// More streams come and go than the library has counters for.
fn many_streams(world: &World, row: &Reduction) -> Result<()> {
    let gpu = world.gpu()?.0;
    let mut job = Job::new(&Npp::fresh_rnpp()?, row, gpu.stream()?, 0)?;
    for index in 0..6000 {
        job.device.stream = gpu.stream()?;
        let status = job.call();
        if index % 100 == 99 { job.verify(status)? } else { job.device.stream.wait()? }
    }
    Ok(())
}

fn result_memory(world: &World, row: &Reduction) -> Result<()> {
    let mut job = Job::on_new_stream(world, row, 0)?;
    let first_output = |role| matches!(role, Role::Output(_));
    let in_device = *job.staged.word(first_output);
    let bytes = row.outputs().next().map_or(0, |output| output.element.bytes() * row.results());
    let (mut pinned, mut managed) = (null_mut(), 0);
    // SAFETY: each block has `bytes`, and the host reads it only after the stream is idle.
    unsafe {
        cu!(cuMemAllocHost_v2(&mut pinned, bytes));
        cu!(cuMemAllocManaged(&mut managed, bytes, 1));
        for place in [pinned as u64, managed] {
            *job.staged.word(first_output) = place;
            let status = job.call();
            job.device.stream.wait()?;
            job.device.write(in_device, std::slice::from_raw_parts(place as *const u8, bytes))?;
            job.verify(status)?;
        }
        cu!(cuMemFreeHost(pinned));
        cu!(cuMemFree_v2(managed));
    }
    Ok(())
}

fn current_context() -> Result<CUcontext> {
    let mut context = null_mut();
    // SAFETY: it writes one handle.
    unsafe { cu!(cuCtxGetCurrent(&mut context)) };
    Ok(context)
}

/// A context that is not the primary one stays current, and owns what `nppsMalloc` gives.
fn own_context(world: &World, row: &Reduction) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let in_primary = Job::on_new_stream(world, row, 0)?;
    let (mut own, mut owner): (CUcontext, CUcontext) = (null_mut(), null_mut());
    // SAFETY: each call has its signature, and the context outlives all that is made in it.
    unsafe {
        cu!(cuCtxCreate_v2(&mut own, 0, 0));
        for stream in [gpu.stream()?, gpu.default_stream(Stream::NULL)] {
            let job = Job::new(npp, row, stream, 1)?;
            job.verify(job.call())?;
        }
        let status = in_primary.call();
        let signal = npp.function("nppsMalloc_8u")?.call(&[100], None);
        let attribute = CUpointer_attribute::CU_POINTER_ATTRIBUTE_CONTEXT;
        cu!(cuPointerGetAttribute((&raw mut owner).cast(), attribute, signal));
        npp.function("nppsFree")?.call(&[signal], None);
        ensure!(current_context()? == own && owner == own, "the library left the caller's context");
        cu!(cuCtxDestroy_v2(own));
        gpu.bind()?;
        in_primary.verify(status)
    }
}

/// A new thread can use any stream. On the null stream it gets the primary context.
fn no_context(world: &World, row: &Reduction) -> Result<()> {
    let gpu = world.gpu()?.0;
    for stream in [gpu.stream()?, gpu.default_stream(Stream::NULL)] {
        let null = stream.context.stream == Stream::NULL;
        let job = Job::new(&Npp::fresh_rnpp()?, row, stream, 0)?;
        let elsewhere = || -> Result<_> { Ok((job.call(), current_context()? as usize)) };
        let (status, context) =
            thread::scope(|scope| scope.spawn(elsewhere).join()).expect("it panicked")?;
        ensure!(
            context == if null { current_context()? as usize } else { 0 },
            "the thread has another context"
        );
        job.verify(status)?;
    }
    Ok(())
}

/// The library's very first work is inside a global capture, and replays see new data.
fn first_call_captured(world: &World, row: &Reduction) -> Result<()> {
    let mut job = Job::new(&Npp::fresh_rnpp()?, row, world.gpu()?.0.stream()?, 0)?;
    let (graph, status) =
        job.device.stream.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.call())?;
    graph.launch(&job.device.stream)?;
    job.verify(status)?;

    let other = Job::on_new_stream(world, row, 1)?;
    job.right = other.right.clone();
    for ((block, plane), (_, new)) in job.staged.planes.iter_mut().zip(&other.staged.planes) {
        *plane = new.clone();
        // SAFETY: both jobs' planes have the same sizes.
        unsafe { job.device.write(*block, &plane.bytes)? };
    }
    graph.launch(&job.device.stream)?;
    job.verify(status)
}

/// Graphs captured on one stream are replayed on several at once.
fn graphs_side_by_side(world: &World, row: &Reduction) -> Result<()> {
    let recorder = world.gpu()?.0.stream()?;
    let mut replays = Vec::new();
    for seed in 0..4 {
        let job = Job::on_new_stream(world, row, seed)?;
        let (graph, status) = recorder
            .capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.staged.call(&recorder.context))?;
        replays.push((job, graph, status));
    }
    for _ in 0..20 {
        for (job, graph, _) in replays.iter().cycle().take(20) {
            graph.launch(&job.device.stream)?;
        }
        replays.iter().try_for_each(|(job, _, status)| job.verify(*status))?;
    }
    Ok(())
}
