//! First calls, which load kernels, while the GPU or another thread is busy.

use super::gate::Gate;
use super::{Job, Traversal, Work};
use crate::any::FUNCTIONS;
use crate::subject::Purpose;
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_harness::call::Staged;
use rnpp_harness::cuda::Allocation;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use rnpp_harness::library::Npp;
use rnpp_harness::memory::Device;
use std::thread;

/// Another thread's global capture neither fails the call nor is spoilt by it.
pub fn first_call_beside_a_capture(world: &World, function: Traversal) -> Result<()> {
    let gpu = world.gpu()?.0;
    let job = Job::new(world, &Npp::fresh_rnpp()?, function, gpu.stream()?, 0)?;
    let elsewhere =
        || thread::scope(|scope| scope.spawn(|| gpu.bind().map(|()| job.call())).join());
    let (_, status) = gpu.stream()?.capture(CU_STREAM_CAPTURE_MODE_GLOBAL, elsewhere)?;
    job.verify(status.expect("the thread panicked")?)
}

/// With `CUDA_MODULE_LOADING=EAGER`, and after one call to each library, no function's first call
/// waits for a running kernel.
pub fn eager(world: &World, all: &[Traversal]) -> Result<()> {
    let (gpu, npp) = world.gpu()?;
    let stage = |function: &Traversal| Work::new(world, function, 0)?.stage_lean(world);
    let jobs = all.iter().map(stage).collect::<Result<Vec<_>>>()?;
    let mut device = Device::in_arena(gpu.stream()?, Allocation::new(1 << 30)?);
    let mut small = Vec::new();
    for function in &*FUNCTIONS {
        let case = function.cases(Purpose::Recorded).into_iter().next().context("no cases")?;
        small.push(Staged::new(npp, &function.signature, &case, Default::default(), &mut device)?);
    }
    // The first two traversals are one of libnpps and one of libnppist.
    jobs[..2].iter().try_for_each(|job| job.verify(job.call()))?;

    let (held, gate) = (gpu.stream()?, Gate::new()?);
    // SAFETY: it copies nothing.
    unsafe { gate.hold(&held, 0, 0, 0)? };
    for (function, staged) in FUNCTIONS.iter().zip(&small) {
        let (name, status) = (&function.signature.name, staged.call(&device.stream.context));
        device.stream.wait()?;
        ensure!(status == 0, "{name} returned {status}");
        ensure!(!held.is_idle(), "{name} waited for another stream's kernel");
    }
    jobs.iter().try_for_each(|job| job.verify(job.call()))?;
    ensure!(!held.is_idle(), "a traversal waited for another stream's kernel");
    Ok(())
}
