//! The ways in which real programs use streams, threads, contexts and graphs. Each of these has
//! the GPU to itself.

mod gate;
mod green;
mod job;
pub mod lifetime;
mod loading;
mod overlap;
mod posts;
mod soak;

use crate::any::{Function, Row};
use crate::world::World;
use crate::{Needs, Suite};
use anyhow::{Result, ensure};
use job::{Job, Work};
use rnpp_catalog::Forms;
use rnpp_harness::call::{Case, Contents, Placement};
use rnpp_harness::cu;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use rnpp_harness::cuda::sys::{CUcontext, CUpointer_attribute};
use rnpp_harness::cuda::{Allocation, Stream};
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::{Device, Memory};
use std::ptr::null_mut;
use std::thread;

type Traversal = &'static Function;
type Test = fn(&World, Traversal) -> Result<()>;

const CASES: [(&str, Needs, Test); 15] = [
    ("stream_order", Needs::Gpu, stream_order),
    ("plain_stream", Needs::GpuAndNvidia, plain_stream),
    ("independent_streams", Needs::Gpu, independent_streams),
    ("early_kernel_after", Needs::Gpu, overlap::early_kernel_after),
    ("threads", Needs::Gpu, threads),
    ("threads_on_one_stream", Needs::Gpu, overlap::threads_on_one_stream),
    ("green_contexts", Needs::Gpu, green::side_by_side),
    ("many_streams", Needs::Gpu, many_streams),
    ("result_memory", Needs::Gpu, result_memory),
    ("own_context", Needs::Gpu, own_context),
    ("no_context", Needs::Gpu, no_context),
    ("sub_image", Needs::Gpu, sub_image),
    ("first_call_captured", Needs::Gpu, first_call_captured),
    ("first_call_beside_a_capture", Needs::Gpu, loading::first_call_beside_a_capture),
    ("graphs_side_by_side", Needs::Gpu, graphs_side_by_side),
];

pub fn add_tests(suite: &mut Suite, traversals: &'static [Traversal]) {
    for &function in traversals {
        for (case, needs, test) in CASES {
            if case != "plain_stream" || function.signature.forms != Forms::Ctx {
                let name = format!("gpu::callers::{case}::{}", function.signature.name);
                suite.add(name, needs, move |world| test(world, function));
            }
        }
    }
    for &(case, _) in lifetime::CASES {
        suite.add(format!("gpu::lifetime::{case}"), Needs::Gpu, |_| lifetime::in_new_process(case));
    }
    suite.add("gpu::callers::shared_scratch".into(), Needs::Gpu, |world| {
        shared_scratch(world, traversals)
    });
    if traversals.iter().any(|function| matches!(function.row, Row::Reduction(_))) {
        posts::add_tests(suite);
    }
    suite.add("soak".into(), Needs::Gpu, |world| soak::run(world, traversals));
}

/// The second stream is made after the first is destroyed, and may get its handle.
fn stream_order(world: &World, function: Traversal) -> Result<()> {
    (0..2).try_for_each(|seed| {
        Job::on_new_stream(world, function, seed)?.behind_gate(|job| Ok(job.call()))
    })
}

fn plain_stream(world: &World, function: Traversal) -> Result<()> {
    let (npp, set_stream) = (world.gpu()?.1, world.nvidia()?.function("nppSetStream")?);
    let mut job = Job::on_new_stream(world, function, 0)?;
    // SAFETY: it takes one stream, which is live while it is set.
    let set = |stream: usize| unsafe { set_stream.call(stream as u64) as i32 };
    ensure!(set(job.device.context().stream) == 0, "nppSetStream failed");
    let plain = job.staged.changed(npp, true, &Case::default())?;
    // SAFETY: these are the staged arguments.
    let outcome = job.behind_gate(|_| Ok(unsafe { plain.call(&Context::default()) }));
    set(Stream::NULL);
    outcome
}

/// The held stream's kernel triggers its dependents. A call that started early would wait on the
/// GPU, and could leave the others no room.
fn independent_streams(world: &World, function: Traversal) -> Result<()> {
    let others =
        (1..4).map(|seed| Job::on_new_stream(world, function, seed)).collect::<Result<Vec<_>>>()?;
    Job::on_new_stream(world, function, 0)?.behind_gate(|held| {
        let status = held.call();
        others.iter().try_for_each(|job| job.verify(job.call()))?;
        Ok(status)
    })
}

fn threads(world: &World, function: Traversal) -> Result<()> {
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
fn many_streams(world: &World, function: Traversal) -> Result<()> {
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
fn result_memory(world: &World, function: Traversal) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    for arena in [Allocation::pinned(16 << 20)?, Allocation::managed(16 << 20)?] {
        let job =
            Work::new(world, function, 0)?.stage(npp, Device::in_arena(gpu.stream()?, arena))?;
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
fn own_context(world: &World, function: Traversal) -> Result<()> {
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
        let signal = npp.function("nppsMalloc_8u")?.call(100);
        let attribute = CUpointer_attribute::CU_POINTER_ATTRIBUTE_CONTEXT;
        cu!(cuPointerGetAttribute((&raw mut owner).cast(), attribute, signal));
        npp.function("nppsFree")?.call(signal);
        ensure!(current_context()? == own && owner == own, "the library left the caller's context");
        cu!(cuCtxDestroy_v2(own));
        gpu.bind()?;
        in_primary.verify(status)
    }
}

/// A new thread can use any stream. On the null stream it gets the primary context.
fn no_context(world: &World, function: Traversal) -> Result<()> {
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

/// Each image starts at every column from 1 to 17 of a wider one, whose other pixels are extreme.
fn sub_image(world: &World, function: Traversal) -> Result<()> {
    let ((gpu, npp), mut work) = (world.gpu()?, Work::new(world, function, 0)?);
    for offset in 1..=17 {
        for (_, buffer) in &mut work.case.buffers {
            if let Contents::Pixels(_) = buffer.contents {
                buffer.placement = Placement { offset, padding: 51, bottom_up: false };
            }
        }
        let job = work.clone().stage(npp, Device::new(gpu.stream()?)?)?;
        job.verify(job.call())?;
    }
    Ok(())
}

/// Each function meets the scratch that each of the others leaves.
fn shared_scratch(world: &World, traversals: &[Traversal]) -> Result<()> {
    let job = |&function| Job::on_new_stream(world, function, 0);
    let jobs = traversals.iter().map(job).collect::<Result<Vec<_>>>()?;
    for before in &jobs {
        let Some(scratch) = before.scratch().next() else { continue };
        before.verify(before.call())?;
        // SAFETY: this is its scratch, whole.
        let left = unsafe { before.device.read(scratch.origin, scratch.bytes)? };
        for job in &jobs {
            for own in job.scratch() {
                // SAFETY: it is no longer than this job's scratch.
                unsafe { job.device.write(own.origin, &left[..left.len().min(own.bytes)])? };
            }
            job.verify(job.call())?;
        }
    }
    Ok(())
}

/// The library's very first work is inside a global capture, and replays see new data.
fn first_call_captured(world: &World, function: Traversal) -> Result<()> {
    let npp = Npp::fresh_rnpp()?;
    let mut job = Job::new(world, &npp, function, world.gpu()?.0.stream()?, 0)?;
    let (graph, status) =
        job.device.stream.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, || job.call())?;
    graph.launch(&job.device.stream)?;
    job.verify(status)?;

    // Staged again, the buffers have the same addresses.
    job.device.clear();
    let job = Work::new(world, function, 1)?.stage(&npp, job.device)?;
    graph.launch(&job.device.stream)?;
    job.verify(status)
}

/// Graphs captured on one stream are replayed on several at once.
fn graphs_side_by_side(world: &World, function: Traversal) -> Result<()> {
    let recorder = world.gpu()?.0.stream()?;
    let mut replays = Vec::new();
    for seed in 0..4 {
        let job = Job::on_new_stream(world, function, seed)?;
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
