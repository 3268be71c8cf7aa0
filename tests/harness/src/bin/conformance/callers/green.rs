//! Green contexts: parts of a GPU that share the primary context's memory and modules.

use super::overlap::Start;
use super::{Traversal, Work};
use crate::world::World;
use anyhow::{Result, ensure};
use libloading::Library;
use rnpp_harness::cu;
use rnpp_harness::cuda::Stream;
use rnpp_harness::library::{Context, DRIVER};
use std::ptr;

/// Calls a driver function that is newer than the harness's bindings.
///
/// # Safety
/// The words are its arguments, and any that it does not take are 0.
unsafe fn driver(name: &str, words: [usize; 6]) -> Result<()> {
    type Function = extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
    let [a, b, c, d, e, f] = words;
    // SAFETY: on 64-bit Linux each word is a register, which a function may ignore.
    let code = unsafe { Library::new(DRIVER)?.get::<Function>(name)?(a, b, c, d, e, f) };
    ensure!(code == 0, "{name} failed with {code}");
    Ok(())
}

/// The fewest multiprocessors that the GPU can set apart, so that most blocks must wait their turn.
struct Green {
    handle: usize,
    context: usize,
}

impl Green {
    fn new() -> Result<Green> {
        fn at<T>(place: &mut T) -> usize {
            ptr::from_mut(place) as usize
        }
        let (mut whole, mut part, mut groups) = ([0u64; 64], [0u64; 64], 1u32);
        let (mut description, mut handle, mut context) = (0, 0, 0);
        // SAFETY: these are the functions' arguments, and a resource is smaller than the arrays.
        unsafe {
            driver("cuDeviceGetDevResource", [0, at(&mut whole), 1, 0, 0, 0])?;
            let split = [at(&mut part), at(&mut groups), at(&mut whole), 0, 0, 1];
            driver("cuDevSmResourceSplitByCount", split)?;
            driver("cuDevResourceGenerateDesc", [at(&mut description), at(&mut part), 1, 0, 0, 0])?;
            driver("cuGreenCtxCreate", [at(&mut handle), description, 0, 1, 0, 0])?;
            driver("cuCtxFromGreenCtx", [at(&mut context), handle, 0, 0, 0, 0])?;
        }
        Ok(Green { handle, context })
    }

    fn stream(&self, like: &Stream) -> Result<Stream> {
        let mut stream = 0usize;
        // SAFETY: it writes one handle. The flag makes the stream non-blocking.
        unsafe {
            driver("cuGreenCtxStreamCreate", [&raw mut stream as _, self.handle, 1, 0, 0, 0])?
        };
        Ok(Stream { context: Context { stream, ..like.context } })
    }
}

impl Drop for Green {
    fn drop(&mut self) {
        // SAFETY: this value owns the context.
        let _ = unsafe { driver("cuGreenCtxDestroy", [self.handle, 0, 0, 0, 0, 0]) };
    }
}

/// Two green contexts and the primary one work at once, each on a stream of its own and on its
/// null stream.
pub fn side_by_side(world: &World, function: Traversal) -> Result<()> {
    let gpu = world.gpu()?.0;
    let stage = |seed| Work::new(world, function, seed)?.stage_lean(world);
    let jobs = (0..6).map(stage).collect::<Result<Vec<_>>>()?;
    let (greens, null) = ([Green::new()?, Green::new()?], gpu.default_stream(Stream::NULL));
    let streams = [greens[0].stream(&null)?, greens[1].stream(&null)?, gpu.stream()?];
    let contexts = [greens[0].context, greens[1].context, super::current_context()? as usize];
    let in_each = |work: &dyn Fn(usize) -> Result<()>| {
        (0..3).try_for_each(|index| {
            // SAFETY: the context is live. The primary one comes last, and so stays current.
            unsafe { cu!(cuCtxSetCurrent(contexts[index] as _)) };
            work(index)
        })
    };
    // A kernel's first use in a context would wait for the held stream.
    in_each(&|index| {
        ensure!(jobs[index].staged.call(&streams[index].context) == 0, "the call failed");
        streams[index].wait()
    })?;
    jobs[..3].iter().try_for_each(|job| job.verify(0))?;

    let start = Start::new(world)?;
    jobs.iter().zip(&streams).try_for_each(|(job, stream)| start.queue(job, stream, 10))?;
    in_each(&|index| start.queue(&jobs[3 + index], &null, 10))?;
    start.fire();
    in_each(&|index| null.wait().and(streams[index].wait()))?;
    jobs.iter().try_for_each(|job| job.verify(0))
}
