//! Calls at the edges of the life of a process, a thread or a stream. Each gives a right result or a status, never a crash or
//! a hang. Each has a process of its own, in which `LIFETIME` names it.

use super::{Job, Traversal, loading, overlap};
use crate::any;
use crate::statuses::LAUNCH_ERROR;
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_harness::cu;
use rnpp_harness::cuda::Gpu;
use rnpp_harness::library::{self, Npp};
use std::env;
use std::process::Command;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

type Test = fn(&World, &[Traversal]) -> Result<()>;

pub const CASES: &[(&str, Test)] = &[
    ("reset", reset),
    ("reopen", reopen),
    ("exit", exit),
    #[cfg(unix)]
    ("fork", fork),
    ("short_lived_streams", overlap::short_lived_streams),
    ("short_lived_threads", overlap::short_lived_threads),
    ("eager", loading::eager),
];

/// What a process may take before it counts as hung.
#[cfg(unix)]
const SECONDS: u32 = 60;

pub fn in_new_process(case: &str) -> Result<()> {
    let mut process = Command::new(env::current_exe()?);
    process.envs((case == "eager").then_some(("CUDA_MODULE_LOADING", "EAGER")));
    let output = process.env("LIFETIME", case).output()?;
    ensure!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// The whole work of such a process.
pub fn run(case: &str) -> Result<()> {
    // SAFETY: the handler is a plain function. It is the first, so it runs after the driver's own.
    unsafe {
        #[cfg(unix)]
        libc::alarm(SECONDS);
        libc::atexit(at_exit);
    }
    let test = CASES.iter().find(|(name, _)| *name == case).context("no such case")?.1;
    test(Box::leak(Box::new(World::new()?)), &any::traversals()?)
}

/// The streams belong to whichever context is current.
fn on_new_streams(
    world: &World,
    (gpu, npp): (&Gpu, &Npp),
    all: &[Traversal],
    seed: u64,
) -> Result<Vec<Job>> {
    all.iter().map(|function| Job::new(world, npp, function, gpu.stream()?, seed)).collect()
}

fn verify(jobs: &[Job]) -> Result<()> {
    jobs.iter().try_for_each(|job| job.verify(job.call()))
}

/// Contexts are destroyed and made again, the primary one as by `cudaDeviceReset`.
fn reset(world: &World, all: &[Traversal]) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let once = |seed| verify(&on_new_streams(world, (gpu, npp), all, seed)?);
    for seed in 0..2 {
        let mut context = null_mut();
        // SAFETY: each job has ended, with all its memory, before its context does.
        unsafe {
            cu!(cuCtxCreate_v2(&mut context, 0, 0));
            once(seed)?;
            cu!(cuCtxDestroy_v2(context));
            once(seed)?;
            cu!(cuDevicePrimaryCtxReset_v2(0));
            // The runtime starts the context again at its next call, and so does an allocator.
            let signal = npp.function("nppsMalloc_8u")?.call(100);
            ensure!(signal != 0, "nppsMalloc fails after a reset");
            npp.function("nppsFree")?.call(signal);
        }
    }
    once(2)
}

/// The library is closed while its kernel may still run, and opened again.
fn reopen(world: &World, all: &[Traversal]) -> Result<()> {
    for seed in 0..3 {
        let npp = Npp::rnpp(&library::rnpp_path()?)?;
        let jobs = on_new_streams(world, (world.gpu()?.0, &npp), all, seed)?;
        let statuses: Vec<_> = jobs.iter().map(Job::call).collect();
        // SAFETY: the jobs make no further call.
        unsafe { npp.close() };
        jobs.iter().zip(statuses).try_for_each(|(job, status)| job.verify(status))?;
    }
    Ok(())
}

static AT_EXIT: AtomicPtr<Vec<Job>> = AtomicPtr::new(null_mut());

extern "C" fn at_exit() {
    // SAFETY: it is null, or `exit` leaked the jobs.
    for job in unsafe { AT_EXIT.load(SeqCst).as_ref() }.into_iter().flatten() {
        let status = job.call();
        // Once the driver has shut down, there is no result to read.
        let is_wrong =
            status == 0 && job.device.stream.wait().is_ok() && job.verify(status).is_err();
        if is_wrong || ![0, LAUNCH_ERROR].contains(&status) {
            std::process::abort();
        }
    }
}

/// Handlers call before and after the driver's own, on a library in use and on a new one.
fn exit(world: &World, all: &[Traversal]) -> Result<()> {
    let mut jobs = on_new_streams(world, world.gpu()?, all, 0)?;
    verify(&jobs)?;
    jobs.extend(on_new_streams(world, (world.gpu()?.0, &Npp::fresh_rnpp()?), all, 1)?);
    AT_EXIT.store(Box::into_raw(Box::new(jobs)), SeqCst);
    // SAFETY: the handler is a plain function.
    unsafe { libc::atexit(at_exit) };
    Ok(())
}

/// A child cannot use its parent's CUDA. It gets a status, and the parent goes on.
#[cfg(unix)]
fn fork(world: &World, all: &[Traversal]) -> Result<()> {
    let (jobs, ending) = (on_new_streams(world, world.gpu()?, all, 0)?, std::cell::Cell::new(-1));
    verify(&jobs)?;
    // SAFETY: this is the only thread of the tests, and the child leaves without cleaning up.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(SECONDS);
            libc::_exit(jobs.iter().any(|job| job.call() != LAUNCH_ERROR).into());
        }
        libc::waitpid(child, ending.as_ptr(), 0);
    }
    ensure!(ending.get() == 0, "the child ended with {:#x}", ending.get());
    verify(&jobs)
}
