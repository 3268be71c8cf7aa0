//! Measures a call's time on the GPU, between two events on its stream.

use crate::driver::{Driver, NOT_READY, checked, cu};
use crate::loader::once;
use crate::skip::Result;
use std::ffi::{CString, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// The gate opens by itself after this long, because the function may wait for its own stream.
const GATE_LIMIT: Duration = Duration::from_millis(2);

pub struct Timer {
    events: [usize; 2],
    /// The address of a word of pinned memory, which the gate polls.
    flag: u64,
    ticket: u64,
}

/// A driver without its PTX compiler has none.
fn gate(driver: &Driver) -> Option<usize> {
    static KERNEL: OnceLock<Option<usize>> = OnceLock::new();
    let load = || {
        let (mut library, mut kernel) = (0, 0);
        let text = CString::new(include_str!("gate.ptx")).ok()?;
        // SAFETY: both texts are C strings, the driver copies the PTX, and each call writes a handle.
        unsafe {
            cu!(driver, cuLibraryLoadData(&mut library, text.as_ptr(), 0, 0, 0, 0, 0, 0)).ok()?;
            cu!(driver, cuLibraryGetKernel(&mut kernel, library, c"rnpp_gate".as_ptr())).ok()?;
        }
        Some(kernel)
    };
    *once(&KERNEL, || Some(load()))?
}

impl Timer {
    /// It belongs to the current context, and lasts as long.
    pub fn new(driver: &Driver) -> Result<Timer> {
        let mut timer = Timer { events: [0; 2], flag: 0, ticket: 0 };
        // SAFETY: each call writes one handle or address, and the flag is a new, aligned word.
        unsafe {
            timer.events.iter_mut().try_for_each(|it| cu!(driver, cuEventCreate(it, 0)))?;
            cu!(driver, cuMemAllocHost_v2(&mut timer.flag, size_of::<u64>()))?;
            (timer.flag as *mut u64).write(0);
        }
        Ok(timer)
    }

    /// Whether the work that is now queued on the stream ends within `patience`.
    pub fn reaches(&self, driver: &Driver, stream: usize, patience: Duration) -> Result<bool> {
        let start = Instant::now();
        // SAFETY: the event and the stream are live.
        unsafe { cu!(driver, cuEventRecord(self.events[0], stream))? };
        while start.elapsed() < patience {
            // SAFETY: the event is live.
            match unsafe { (driver.cuEventQuery)(self.events[0]) } {
                NOT_READY if start.elapsed() < GATE_LIMIT => thread::yield_now(),
                NOT_READY => thread::sleep(GATE_LIMIT / 10),
                code => return checked(code).and(Ok(true)),
            }
        }
        Ok(false)
    }

    /// The nanoseconds that the work of `function` takes on the stream.
    ///
    /// With `holds`, a kernel holds the stream until all that work is queued, so the time that the
    /// host takes to launch it does not count. If the host takes longer than that kernel waits, as
    /// it does when it loads code, there is no time.
    pub fn time(
        &mut self,
        driver: &Driver,
        stream: usize,
        holds: bool,
        function: &mut dyn FnMut(),
    ) -> Result<Option<u64>> {
        self.ticket += 1;
        let mut words = [self.flag, self.ticket, GATE_LIMIT.as_nanos() as u64];
        let mut params = words.each_mut().map(|word| (&raw mut *word).cast::<c_void>());
        let (gate, params) = (holds.then(|| gate(driver)).flatten(), params.as_mut_ptr());
        let ([first, last], start, mut milliseconds) = (self.events, Instant::now(), 0.0);
        // SAFETY: the handles are live, the gate takes these three words, and the flag is a word
        // that only the gate reads.
        unsafe {
            let is_held = gate.is_some_and(|gate| {
                cu!(driver, cuLaunchKernel(gate, 1, 1, 1, 1, 1, 1, 0, stream, params, 0)).is_ok()
            });
            cu!(driver, cuEventRecord(first, stream))?;
            function();
            cu!(driver, cuEventRecord(last, stream))?;
            AtomicU64::from_ptr(self.flag as *mut u64).store(self.ticket, SeqCst);
            let is_late = is_held && start.elapsed() >= GATE_LIMIT;
            cu!(driver, cuStreamSynchronize(stream))?;
            cu!(driver, cuEventElapsedTime(&mut milliseconds, first, last))?;
            Ok((!is_late).then_some((f64::from(milliseconds) * 1e6) as u64))
        }
    }
}
