//! Many mixed calls from many threads, over several streams and two contexts, directly and from
//! graphs. Every result is checked, and neither host nor device memory may grow.

use super::{Job, Traversal, Work};
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_harness::cu;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
use rnpp_harness::cuda::{Allocation, Graph, Stream};
use rnpp_harness::memory::{Device, Memory};
use std::ptr::null_mut;
use std::{fs, slice, thread};

const THREADS: usize = 16;
/// Calls that a thread enqueues before it waits and checks them.
const BURST: usize = 125;
const BURSTS: usize = 1_000_000 / THREADS / BURST;
const SLACK_BYTES: u64 = 16 << 20;

/// A staged call, with the bits that it gave when it was checked in full.
struct Repeated {
    job: Job,
    graph: Graph,
    /// Its first output, and a copy of that from before any call.
    output: u64,
    pristine: u64,
    right: Vec<u8>,
}

impl Repeated {
    fn new(world: &World, function: Traversal, stream: Stream, seed: u64) -> Result<Repeated> {
        let device = Device::in_arena(stream, Allocation::new(0)?);
        let mut job = Work::new(world, function, seed)?.stage(world.gpu_library()?, device)?;
        let block = job.staged.blocks.iter().find(|block| block.output.is_some());
        let (output, bytes) = block.map(|it| (it.address, it.bytes.len())).context("no output")?;
        // SAFETY: the range is the staged output.
        let read = |job: &Job| unsafe { job.device.read(output, bytes) };
        let before = read(&job)?;
        let (pristine, status) = (job.device.place(&before)?, job.call());
        let right = read(&job)?;
        job.verify(status)?;
        let (graph, _) =
            job.device.stream.capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, || job.call())?;
        Ok(Repeated { job, graph, output, pristine, right })
    }

    /// Enqueues the call on `stream`, and then a copy of its output to `slot`.
    fn enqueue(&self, stream: &Stream, replay: bool, slot: u64) -> Result<()> {
        let bytes = self.right.len();
        // SAFETY: each range has those bytes.
        unsafe { cu!(cuMemcpyAsync(self.output, self.pristine, bytes, stream.handle())) };
        if replay {
            self.graph.launch(stream)?;
        } else {
            ensure!(self.job.staged.call(&stream.context) == 0, "a call failed");
        }
        // SAFETY: as above.
        unsafe { cu!(cuMemcpyAsync(slot, self.output, bytes, stream.handle())) };
        Ok(())
    }
}

/// What one thread calls, and where.
struct Worker {
    context: usize,
    calls: Vec<Repeated>,
    streams: [Stream; 2],
    slots: Allocation,
    slot_bytes: usize,
    rng: fastrand::Rng,
}

// SAFETY: one thread at a time uses it, with its context current.
unsafe impl Send for Worker {}

impl Worker {
    fn new(world: &World, functions: &[Traversal], context: usize, seed: u64) -> Result<Worker> {
        let gpu = world.gpu()?.0;
        bind(context)?;
        let repeated = |&function| Repeated::new(world, function, gpu.stream()?, seed);
        let calls = functions.iter().map(repeated).collect::<Result<Vec<_>>>()?;
        let slot_bytes = calls.iter().map(|call| call.right.len()).max().context("no functions")?;
        let streams = [gpu.stream()?, gpu.default_stream(Stream::PER_THREAD)];
        let (slots, rng) =
            (Allocation::pinned(BURST * slot_bytes)?, fastrand::Rng::with_seed(seed));
        Ok(Worker { context, calls, streams, slots, slot_bytes, rng })
    }

    fn run(&mut self, bursts: usize) -> Result<()> {
        bind(self.context)?;
        for burst in 0..bursts {
            let (stream, mut made) = (&self.streams[burst % 2], Vec::new());
            for slot in (self.slots.address..).step_by(self.slot_bytes).take(BURST) {
                let call = &self.calls[self.rng.usize(..self.calls.len())];
                call.enqueue(stream, self.rng.u8(..4) == 0, slot)?;
                made.push((slot, &call.right));
            }
            stream.wait()?;
            // SAFETY: the slots are host memory, and the stream is done with them.
            let is_right = |&(slot, right): &(u64, &Vec<u8>)| unsafe { slice::from_raw_parts(slot as *const u8, right.len()) } == *right;
            ensure!(made.iter().all(is_right), "a result in burst {burst} has other bits");
        }
        Ok(())
    }
}

fn bind(context: usize) -> Result<()> {
    // SAFETY: both contexts outlive the workers.
    unsafe { cu!(cuCtxSetCurrent(context as _)) };
    Ok(())
}

/// The bytes in use on the host and on the device.
fn memory_in_use() -> Result<[u64; 2]> {
    let (mut free, mut total) = (0, 0);
    // SAFETY: it writes two sizes.
    unsafe { cu!(cuMemGetInfo_v2(&mut free, &mut total)) };
    let pages: u64 =
        fs::read_to_string("/proc/self/statm")?.split(' ').nth(1).context("no size")?.parse()?;
    Ok([pages * 4096, (total - free) as u64])
}

fn in_parallel<T: Send>(
    tasks: impl Iterator<Item = impl FnOnce() -> Result<T> + Send>,
) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let threads: Vec<_> = tasks.map(|task| scope.spawn(task)).collect();
        threads.into_iter().map(|thread| thread.join().expect("a thread panicked")).collect()
    })
}

pub fn run(world: &World, functions: &[Traversal]) -> Result<()> {
    let (gpu, mut second) = (world.gpu()?.0, null_mut());
    let primary = super::current_context()?;
    // SAFETY: it writes one handle.
    unsafe { cu!(cuCtxCreate_v2(&mut second, 0, 0)) };
    let contexts = [primary as usize, second as usize];
    let make =
        |index: usize| move || Worker::new(world, functions, contexts[index % 2], index as u64);
    let mut workers = in_parallel((0..THREADS).map(make))?;
    let mut in_use = Vec::new();
    for bursts in [BURSTS / 10, BURSTS - BURSTS / 10] {
        in_parallel(workers.iter_mut().map(|worker| move || worker.run(bursts)))?;
        in_use.push(memory_in_use()?);
    }
    world.count_many("calls checked in the soak", THREADS * BURSTS * BURST);
    drop(workers);
    // SAFETY: nothing of the context is left.
    unsafe { cu!(cuCtxDestroy_v2(second)) };
    let is_flat = (0..2).all(|side| in_use[1][side] <= in_use[0][side] + SLACK_BYTES);
    ensure!(is_flat, "the bytes in use on the host and the device grew: {in_use:?}");
    gpu.bind()
}
