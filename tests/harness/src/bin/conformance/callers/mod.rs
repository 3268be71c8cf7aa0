//! The ways in which real programs use streams, threads, contexts and graphs. Each of these has
//! the GPU to itself.

mod gate;
pub mod lifetime;
pub mod soak;
mod work;

use crate::Needs;
use crate::world::World;
use anyhow::{Result, ensure};
use gate::Gate;
use rnpp_harness::cu;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use rnpp_harness::cuda::sys::{CUcontext, CUpointer_attribute};
use rnpp_harness::cuda::{Allocation, Stream};
use rnpp_harness::library::Npp;
use rnpp_harness::memory::{Device, Memory};
use std::ptr::null_mut;
use std::thread;
use std::time::Duration;
pub use work::Function;
use work::Work;

type Test = fn(&World, Function) -> Result<()>;

/// A reduction of each library with one source, one with every kind of plane, and a function of
/// each other traversal.
pub const FUNCTIONS: [&str; 12] = [
    "nppsNorm_Inf_32f",
    "nppiMinMax_8u_C1R",
    "nppiNormRel_L2_16u_C3CMR",
    "nppiHistogramRange_8u_C1R",
    "nppiSqrIntegral_8u32s_C1R",
    "nppiCircularRadialProfile_32f_C1R",
    "nppiSSIM_8u_C1R",
    "nppiWMSSSIM_8u_C1R",
    "nppiMSEBatch_8u_C1R",
    "nppiCrossCorrValid_NormLevel_8u32f_C1R",
    "nppsAdd_32f",
    "nppsIntegral_32s",
];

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
struct Job {
    device: Device,
    work: Box<dyn Work>,
}

impl Job {
    fn new(world: &World, npp: &Npp, function: Function, stream: Stream, seed: u64) -> Result<Job> {
        let mut device = Device::new(stream)?;
        let work = function.stage(world, npp, seed, &mut device)?;
        device.stream.wait()?;
        Ok(Job { device, work })
    }

    fn on_new_stream(world: &World, function: Function, seed: u64) -> Result<Job> {
        let (gpu, npp) = world.gpu()?;
        Job::new(world, npp, function, gpu.stream()?, seed)
    }

    fn call(&self) -> i32 {
        self.work.call(&self.device.context())
    }

    /// Checks the outputs, and wipes them for the next call.
    fn verify(&self, status: i32) -> Result<()> {
        self.work.verify(status, &self.device)?;
        self.device.stream.wait()
    }

    /// Empties the source, and holds the stream with a kernel that fills it again at its end.
    fn hold(&mut self) -> Result<Gate> {
        self.verify(self.call())?;
        let (source, bytes) = self.work.source();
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
fn stream_order(world: &World, function: Function) -> Result<()> {
    (0..2).try_for_each(|seed| {
        Job::on_new_stream(world, function, seed)?.behind_gate(|job| Ok(job.call()))
    })
}

fn plain_stream(world: &World, function: Function) -> Result<()> {
    let (npp, set_stream) = (world.gpu()?.1, world.nvidia()?.function("nppSetStream")?);
    let mut job = Job::on_new_stream(world, function, 0)?;
    // SAFETY: it takes one stream, which is live while it is set.
    let set = |stream: usize| unsafe { set_stream.status(&[stream as u64], None) };
    ensure!(set(job.device.context().stream) == 0, "nppSetStream failed");
    let outcome = job.behind_gate(|job| job.work.call_plain(npp));
    set(Stream::NULL);
    outcome
}

fn independent_streams(world: &World, function: Function) -> Result<()> {
    let others =
        (1..4).map(|seed| Job::on_new_stream(world, function, seed)).collect::<Result<Vec<_>>>()?;
    Job::on_new_stream(world, function, 0)?.behind_gate(|held| {
        let status = held.call();
        others.iter().try_for_each(|job| job.verify(job.call()))?;
        Ok(status)
    })
}

fn threads(world: &World, function: Function) -> Result<()> {
    let work = |seed| -> Result<()> {
        let (gpu, npp) = world.gpu()?;
        let job = Job::new(world, npp, function, gpu.default_stream(Stream::PER_THREAD), seed)?;
        // Calls go in bursts, so that they also overlap each other on one stream.
        (0..100).try_for_each(|_| job.verify((0..10).map(|_| job.call()).min().unwrap_or(-1)))
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..8).map(|seed| scope.spawn(move || work(seed))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a thread panicked"))
    })
}

/// More streams come and go than the library has counters for.
fn many_streams(world: &World, function: Function) -> Result<()> {
    let gpu = world.gpu()?.0;
    let mut job = Job::new(world, &Npp::fresh_rnpp()?, function, gpu.stream()?, 0)?;
    for index in 0..6000 {
        job.device.stream = gpu.stream()?;
        let status = job.call();
        if index % 100 == 99 { job.verify(status)? } else { job.device.stream.wait()? }
    }
    Ok(())
}

/// Here the sources and the scratch lie in such memory too.
fn result_memory(world: &World, function: Function) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    for arena in [Allocation::pinned(16 << 20)?, Allocation::managed(16 << 20)?] {
        let mut device = Device::in_arena(gpu.stream()?, arena);
        let job = Job { work: function.stage(world, npp, 0, &mut device)?, device };
        job.verify(job.call())?;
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
fn own_context(world: &World, function: Function) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let in_primary = Job::on_new_stream(world, function, 0)?;
    let (mut own, mut owner): (CUcontext, CUcontext) = (null_mut(), null_mut());
    // SAFETY: each call has its signature, and the context outlives all that is made in it.
    unsafe {
        cu!(cuCtxCreate_v2(&mut own, 0, 0));
        for stream in [gpu.stream()?, gpu.default_stream(Stream::NULL)] {
            let job = Job::new(world, npp, function, stream, 1)?;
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
fn no_context(world: &World, function: Function) -> Result<()> {
    let gpu = world.gpu()?.0;
    for stream in [gpu.stream()?, gpu.default_stream(Stream::NULL)] {
        let null = stream.context.stream == Stream::NULL;
        let job = Job::new(world, &Npp::fresh_rnpp()?, function, stream, 0)?;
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
fn first_call_captured(world: &World, function: Function) -> Result<()> {
    let npp = Npp::fresh_rnpp()?;
    let mut job = Job::new(world, &npp, function, world.gpu()?.0.stream()?, 0)?;
    let (graph, status) =
        job.device.stream.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.call())?;
    graph.launch(&job.device.stream)?;
    job.verify(status)?;

    // Staged again, the buffers have the same addresses.
    job.device.clear();
    job.work = function.stage(world, &npp, 1, &mut job.device)?;
    graph.launch(&job.device.stream)?;
    job.verify(status)
}

/// Graphs captured on one stream are replayed on several at once.
fn graphs_side_by_side(world: &World, function: Function) -> Result<()> {
    let recorder = world.gpu()?.0.stream()?;
    let mut replays = Vec::new();
    for seed in 0..4 {
        let job = Job::on_new_stream(world, function, seed)?;
        let (graph, status) =
            recorder.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.work.call(&recorder.context))?;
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
