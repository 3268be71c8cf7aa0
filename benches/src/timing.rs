//! Times the contenders of one case in turns, and again where the result is in doubt.

use crate::bench::{Bench, Contender, Staged};
use crate::mode::{Data, Mode, Way};
use anyhow::{Result, ensure};
use rnpp_harness::cu;
use rnpp_harness::cuda::Graph;
use rnpp_harness::cuda::sys::{self, CUevent, CUstreamCaptureMode};
use std::ptr::null_mut;
use std::time::Instant;

pub const MOST_CALLS: u64 = 32;

/// A call that takes more microseconds than this is timed only once, cold. That time stands for
/// every mode, since neither the launch nor the cache is a noticeable part of it.
const LONG_CALL: f64 = 2000.0;

/// rnpp is clearly slower than NPP if it takes longer by more than both of these: a share of NPP's
/// time, and a number of microseconds.
const TOLERANCE: (f64, f64) = (0.05, 0.2);

/// Returns by how many times the tolerance `ours` exceeds `theirs`.
pub fn excess(ours: f64, theirs: f64) -> f64 {
    (ours - theirs) / (TOLERANCE.0 * theirs).max(TOLERANCE.1)
}

/// A function that enqueues a call on copy number n of the buffers, and returns its status.
pub type Call<'a> = Box<dyn Fn(usize) -> i32 + 'a>;

#[derive(Clone, Copy)]
pub struct Effort {
    pub samples: usize,
    /// A sample has as many calls as take the fastest library this long, up to [`MOST_CALLS`].
    pub microseconds: f64,
}

impl Effort {
    pub const USUAL: Effort = Effort { samples: 3, microseconds: 300.0 };
    pub const CLOSE: Effort = Effort { samples: 5, microseconds: 1000.0 };
}

/// Times the contenders of one case.
pub struct Timer<'a> {
    bench: &'a Bench,
    staged: &'a Staged<'a>,
    events: [CUevent; 2],
    /// The microseconds of each contender's single cold call, or `None` if it refused the case.
    once: Vec<Option<f64>>,
}

impl<'a> Timer<'a> {
    pub fn new(bench: &'a Bench, staged: &'a Staged) -> Result<Timer<'a>> {
        let mut timer = Timer { bench, staged, events: [null_mut(); 2], once: Vec::new() };
        for event in &mut timer.events {
            // SAFETY: the call only writes one handle to `event`.
            unsafe { cu!(cuEventCreate(event, 0)) };
        }
        for Contender { call, .. } in &staged.contenders {
            // The first call loads the kernels.
            let accepts = call(0) >= 0;
            // SAFETY: the context is current. This also waits for a contender on the null stream.
            unsafe { cu!(cuCtxSynchronize()) };
            let once = accepts.then(|| timer.probe(call)).transpose()?;
            timer.once.push(once);
        }
        ensure!(timer.once[0].is_some(), "{} refused the call", staged.contenders[0].name);
        Ok(timer)
    }

    /// Times a single cold call. Unless it is very long, the better of two counts, so that a pause
    /// of the host is not taken for a long call.
    fn probe(&self, call: &Call) -> Result<f64> {
        let once = || {
            self.bench.restore(self.staged, 1)?;
            self.bench.flush()?;
            self.on_gpu(|| enqueue(call, 0))
        };
        let first = once()?;
        Ok(if first > 10.0 * LONG_CALL { first } else { first.min(once()?) })
    }

    /// Returns the microseconds per call of the first `count` contenders, each as the median of its
    /// samples. A contender has no time if it refuses the case, or cannot be captured in a graph.
    ///
    /// If the first contender looks slower than the second, or nearly so, all are timed again with
    /// more samples, and a third time if the result is then near the tolerance. The last
    /// measurement counts, whatever it says.
    pub fn compare(&self, mode: Mode, count: usize) -> Result<Vec<Option<f64>>> {
        let plans: Vec<_> = (0..count).map(|index| self.plan(index, mode)).collect();
        let mut samples = self.staged.effort.samples;
        let mut times = self.take_turns(&plans, mode, samples)?;
        for doubtful in [0.5..4.0, 0.7..1.5] {
            let [Some(ours), Some(theirs), ..] = times[..] else { break };
            let is_first = samples == self.staged.effort.samples;
            let excess = excess(ours, theirs);
            if doubtful.contains(&excess) || is_first && excess > 1.0 {
                samples = 2 * samples + 1;
                times = self.take_turns(&plans, mode, samples)?;
            }
        }
        Ok(times)
    }

    fn plan(&self, index: usize, mode: Mode) -> Plan {
        let Contender { call, uses_stream, .. } = &self.staged.contenders[index];
        let Some(once) = self.once[index] else { return Plan::Known(None) };
        if mode.1 == Way::Graph && !uses_stream {
            return Plan::Known(None);
        } else if once > LONG_CALL {
            return Plan::Known(Some(once));
        }
        // Contenders of similar speed make equally many calls, so that a sample's fixed cost is the
        // same share for each.
        let fastest = self.once.iter().take(2).flatten().fold(once, |a, &b| a.min(b));
        let calls = (self.staged.effort.microseconds / fastest.max(once / 1.5)) as u64;
        let calls = calls.min(self.staged.count - 1).clamp(1, MOST_CALLS);
        match mode.1 {
            Way::Queued => Plan::Calls(calls, None),
            Way::Waited => Plan::Calls(calls.div_ceil(5), None),
            Way::Graph => match self.capture(call, mode, calls) {
                Ok(graph) => Plan::Calls(calls, Some(graph)),
                Err(_) => {
                    // This call collects the error that the failed capture left in the library.
                    call(0);
                    Plan::Known(None)
                }
            },
        }
    }

    fn capture(&self, call: &Call, mode: Mode, calls: u64) -> Result<Graph> {
        let (stream, relaxed) =
            (&self.bench.stream, CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED);
        let (graph, enqueued) = stream.capture(relaxed, || enqueue_all(call, mode, calls))?;
        enqueued.and_then(|()| graph.launch(stream)).map(|()| graph)
    }

    /// The contenders take turns, in an order that alternates, so that any drift in the GPU's
    /// clocks affects them all equally.
    fn take_turns(&self, plans: &[Plan], mode: Mode, samples: usize) -> Result<Vec<Option<f64>>> {
        let mut times = vec![Vec::new(); plans.len()];
        for sample in 0..samples {
            for turn in 0..plans.len() {
                let index = if sample % 2 == 0 { turn } else { plans.len() - 1 - turn };
                let call = &self.staged.contenders[index].call;
                times[index].extend(match &plans[index] {
                    Plan::Known(time) => *time,
                    Plan::Calls(calls, graph) => Some(self.sample(call, mode, *calls, graph)?),
                });
            }
        }
        Ok(times.into_iter().map(|times| (!times.is_empty()).then(|| median(times))).collect())
    }

    /// Returns the microseconds per call. One untimed call goes first, so that the code is in the
    /// cache and the stream is busy when the timing starts.
    fn sample(&self, call: &Call, mode: Mode, calls: u64, graph: &Option<Graph>) -> Result<f64> {
        let Timer { bench, staged, .. } = *self;
        bench.restore(staged, 1 + mode.copy(calls) as u64)?;
        // Before a graph, the flush also keeps the GPU busy while the host submits the graph.
        if mode.0 == Data::Cold || graph.is_some() {
            bench.flush()?;
        }
        if mode.0 == Data::Warm {
            bench.warm(staged)?;
        }
        if let Some(graph) = graph {
            enqueue(call, 0)?;
            return Ok(self.on_gpu(|| graph.launch(&bench.stream))? / calls as f64);
        }
        bench.stream.wait()?;
        enqueue(call, 0)?;
        if mode.1 == Way::Queued {
            return Ok(self.on_gpu(|| enqueue_all(call, mode, calls))? / calls as f64);
        }
        bench.stream.wait()?;
        let waited = |index| {
            let start = Instant::now();
            enqueue(call, mode.copy(index))?;
            bench.stream.wait()?;
            Ok(start.elapsed().as_secs_f64() * 1e6)
        };
        (1..=calls).map(waited).collect::<Result<_>>().map(median)
    }

    /// Returns the microseconds that `work` takes on the GPU, as measured by events.
    fn on_gpu(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let ([start, end], stream, mut milliseconds) = (self.events, &self.bench.stream, 0.0);
        // SAFETY: this timer owns the events, and the stream outlives it.
        unsafe {
            cu!(cuEventRecord(start, stream.handle()));
            work()?;
            cu!(cuEventRecord(end, stream.handle()));
            cu!(cuEventSynchronize(end));
            cu!(cuEventElapsedTime(&mut milliseconds, start, end));
        }
        Ok(f64::from(milliseconds) * 1e3)
    }
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        for event in self.events {
            // SAFETY: this timer owns the event.
            unsafe { sys::cuEventDestroy_v2(event) };
        }
    }
}

/// How a contender is timed in one mode.
enum Plan {
    /// It is not sampled, and this is its time.
    Known(Option<f64>),
    /// Each sample has this many calls, or replays a graph of them.
    Calls(u64, Option<Graph>),
}

fn enqueue(call: &Call, copy: usize) -> Result<()> {
    let status = call(copy);
    ensure!(status >= 0, "a call returned {status}");
    Ok(())
}

fn enqueue_all(call: &Call, mode: Mode, calls: u64) -> Result<()> {
    (1..=calls).try_for_each(|index| enqueue(call, mode.copy(index)))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
