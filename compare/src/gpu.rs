//! Device memory and timing for one call, in the order of that call's stream.

use crate::driver::{Attribute, Driver, cu};
use crate::memory::Memory;
use crate::skip::{Result, Skip};
use crate::timer::Timer;
use std::iter;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

/// Freeing device memory waits for every stream, so a workspace keeps up to this much for later
/// calls. What a call needs beyond that is freed after it.
const KEPT_BYTES: u64 = 256 << 20;
const LEAST_CHUNK: u64 = 8 << 20;

/// How long a call waits for its stream's earlier work, and how long the later calls on a stream
/// that did not get there. The program may be holding the stream until after these calls.
const PATIENCE: [Duration; 2] = [Duration::from_secs(5), Duration::from_millis(10)];

const RELAXED_CAPTURE: i32 = 2;

/// What a call needs in its context. There is one for each call that is in progress.
struct Workspace {
    context: usize,
    /// That of the first chunk. It changes if the context is reset, which ends all of this.
    buffer_id: Option<u64>,
    /// Each is the part that is still free, and the start.
    chunks: Vec<(Range<u64>, u64)>,
    timer: Timer,
}

static IDLE: Mutex<Vec<Workspace>> = Mutex::new(Vec::new());
static HELD_STREAMS: Mutex<Vec<usize>> = Mutex::new(Vec::new());

impl Workspace {
    fn take(driver: &Driver, context: usize) -> Result<Workspace> {
        let id = |address| driver.attribute(Attribute::BufferId, address);
        let next = || {
            let mut idle = IDLE.lock().ok()?;
            idle.iter().rposition(|it| it.context == context).map(|index| idle.remove(index))
        };
        if let Some(live) = iter::from_fn(next).find(|it| id(it.chunks[0].1) == it.buffer_id) {
            return Ok(live);
        }
        let (timer, start) = (Timer::new(driver)?, allocate(driver, LEAST_CHUNK)?);
        let chunks = vec![(start..start + LEAST_CHUNK, start)];
        Ok(Workspace { context, buffer_id: id(start), chunks, timer })
    }
}

fn allocate(driver: &Driver, bytes: u64) -> Result<u64> {
    let mut address = 0;
    // SAFETY: it writes one address.
    unsafe { cu!(driver, cuMemAlloc_v2(&mut address, bytes as usize)) }.and(Ok(address))
}

pub struct Gpu {
    driver: &'static Driver,
    stream: usize,
    capture_mode: i32,
    workspace: Option<Workspace>,
    temporary: Vec<u64>,
    /// Whether anything of the tool's may be queued on the stream.
    is_in_use: bool,
    /// See [`Timer::time`].
    pub holds_the_stream: bool,
}

impl Gpu {
    /// Waits until the stream's earlier work has ended, so that the call's inputs are there.
    pub fn on(stream: usize) -> Result<Gpu> {
        let (driver, mut capturing, mut capture_mode) = (Driver::get()?, 0, RELAXED_CAPTURE);
        let context = driver.context()?;
        // SAFETY: the stream is the caller's, and each call writes one integer.
        unsafe {
            cu!(driver, cuStreamIsCapturing(stream, &mut capturing))?;
            if capturing != 0 {
                return Err(Skip::Capture);
            }
            // In any other mode, allocating or waiting would end a capture on another stream.
            cu!(driver, cuThreadExchangeStreamCaptureMode(&mut capture_mode))?;
        }
        let (workspace, temporary, is_in_use, holds_the_stream) = (None, Vec::new(), false, false);
        let mut gpu =
            Gpu { driver, stream, capture_mode, workspace, temporary, is_in_use, holds_the_stream };
        let timer = &gpu.workspace.insert(Workspace::take(driver, context)?).timer;

        let held = || HELD_STREAMS.lock().map_err(|_| Skip::Panic);
        let was_held = held()?.contains(&stream);
        gpu.is_in_use = timer.reaches(driver, stream, PATIENCE[usize::from(was_held)])?;
        held()?.retain(|&other| other != stream);
        held()?.extend((!gpu.is_in_use).then_some(stream));
        if gpu.is_in_use { Ok(gpu) } else { Err(Skip::HeldStream) }
    }

    /// Whether rnpp's host backend could work on this device's memory.
    pub fn is_host_accessible(&mut self) -> bool {
        let address = self.workspace().chunks[0].1;
        self.driver.attribute(Attribute::HostPointer, address) == Some(address)
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.workspace.as_mut().expect("it is there until the drop")
    }
}

impl Memory for Gpu {
    fn allocate(&mut self, bytes: u64) -> Result<u64> {
        let (driver, chunks) = (self.driver, &mut self.workspace().chunks);
        if let Some((free, _)) = chunks.iter_mut().find(|(free, _)| free.end - free.start >= bytes)
        {
            free.start += bytes;
            return Ok(free.start - bytes);
        }
        let kept: u64 = chunks.iter().map(|(free, start)| free.end - start).sum();
        let size = bytes.clamp(LEAST_CHUNK, KEPT_BYTES).next_power_of_two();
        if kept + size > KEPT_BYTES {
            return allocate(driver, bytes).inspect(|&start| self.temporary.push(start));
        }
        allocate(driver, size).inspect(|&start| chunks.push((start + bytes..start + size, start)))
    }

    fn check(&self, mut span: Range<u64>) -> Result<()> {
        while !span.is_empty() {
            let ask = |attribute| self.driver.attribute(attribute, span.start);
            let range = ask(Attribute::RangeStart).zip(ask(Attribute::RangeSize));
            let end = range.map(|(start, size)| start + size).filter(|&end| end > span.start);
            span.start = end.ok_or(Skip::ForeignMemory)?;
        }
        Ok(())
    }

    unsafe fn copy(&self, to: u64, from: u64, bytes: u64) -> Result<()> {
        // SAFETY: by this function's contract.
        unsafe { cu!(self.driver, cuMemcpyAsync(to, from, bytes as usize, self.stream)) }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the stream is the caller's.
        unsafe { cu!(self.driver, cuStreamSynchronize(self.stream)) }
    }

    fn time(&mut self, function: &mut dyn FnMut()) -> Result<Option<u64>> {
        let Gpu { driver, stream, holds_the_stream, .. } = *self;
        self.workspace().timer.time(driver, stream, holds_the_stream, function)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if self.is_in_use {
            // After a failure the context is lost, and nothing in it runs any more.
            _ = self.wait();
        }
        // SAFETY: this value owns the allocations, and nothing that is queued uses them.
        unsafe {
            self.temporary.iter().for_each(|&start| _ = cu!(self.driver, cuMemFree_v2(start)));
            _ = cu!(self.driver, cuThreadExchangeStreamCaptureMode(&mut self.capture_mode));
        }
        if let (Some(mut workspace), Ok(mut idle)) = (self.workspace.take(), IDLE.lock()) {
            workspace.chunks.iter_mut().for_each(|(free, start)| free.start = *start);
            idle.push(workspace);
        }
    }
}
