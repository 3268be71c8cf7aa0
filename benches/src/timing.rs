//! Times a call in three ways: queued, with a wait after each call, and in a CUDA graph.

use anyhow::{Result, ensure};
use rnpp_harness::cu;
use rnpp_harness::cuda::sys::{CUevent, CUstreamCaptureMode};
use rnpp_harness::cuda::{Graph, Stream};
use std::ptr::null_mut;
use std::time::Instant;

/// One sample times as many calls as take about this many microseconds, but no fewer than
/// `FEWEST_CALLS` and no more than `MOST_CALLS`.
const SAMPLE_MICROSECONDS: f64 = 3000.0;
const FEWEST_CALLS: u64 = 3;
pub const MOST_CALLS: u64 = 200;

/// A function that enqueues call number n and returns its status. The number selects which copy of
/// the buffers the call uses.
pub type Call<'a> = Box<dyn Fn(usize) -> i32 + 'a>;

#[derive(Clone, Copy)]
pub enum Mode {
    /// The calls are enqueued back to back, with one synchronisation at the end.
    Queued,
    /// The stream is synchronised after each call.
    Waited,
    /// The calls are captured once in a CUDA graph, which is then replayed.
    Graph,
}

pub struct Timer<'a> {
    stream: &'a Stream,
    events: [CUevent; 2],
    /// Evicts the inputs from the GPU's L2 cache.
    flush: Call<'a>,
}

impl<'a> Timer<'a> {
    pub fn new(stream: &'a Stream, flush: Call<'a>) -> Result<Timer<'a>> {
        let mut events = [null_mut(); 2];
        for event in &mut events {
            // SAFETY: the call only writes one handle to `event`.
            unsafe { cu!(cuEventCreate(event, 0)) };
        }
        Ok(Timer { stream, events, flush })
    }

    /// Returns each contender's microseconds per call, as the median of `samples` samples. The
    /// contenders take turns, so that any drift in the GPU's clocks affects them all equally.
    pub fn compare(&self, contenders: &[&Call], mode: Mode, samples: usize) -> Result<Vec<f64>> {
        let mut prepared = Vec::new();
        for &call in contenders {
            enqueue(call, 1)?;
            let once = self.on_gpu(|| enqueue(call, 1))?;
            let most = if matches!(mode, Mode::Waited) { MOST_CALLS / 4 } else { MOST_CALLS };
            let calls = ((SAMPLE_MICROSECONDS / once) as u64).clamp(FEWEST_CALLS, most);
            let graph =
                matches!(mode, Mode::Graph).then(|| self.capture(call, calls)).transpose()?;
            prepared.push((call, calls, graph, Vec::new()));
        }
        for _ in 0..samples {
            for (call, calls, graph, times) in &mut prepared {
                let total = match (mode, graph) {
                    (_, Some(graph)) => self.on_gpu(|| graph.launch(self.stream))?,
                    (Mode::Waited, _) => self.with_waits(call, *calls)?,
                    _ => self.on_gpu(|| enqueue(call, *calls))?,
                };
                times.push(total / *calls as f64);
            }
        }
        Ok(prepared.into_iter().map(|(.., times)| median(times)).collect())
    }

    fn capture(&self, call: &Call, calls: u64) -> Result<Graph> {
        let mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
        let (graph, enqueued) = self.stream.capture(mode, || enqueue(call, calls))?;
        enqueued.and_then(|()| graph.launch(self.stream)).map(|()| graph)
    }

    /// Flushes the cache, and returns the microseconds that `work` takes on the GPU, as measured by
    /// events.
    fn on_gpu(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let ([start, end], mut milliseconds) = (self.events, 0.0);
        enqueue(&self.flush, 1)?;
        self.stream.wait()?;
        // SAFETY: the events are never destroyed, and the stream outlives this timer.
        unsafe {
            cu!(cuEventRecord(start, self.stream.handle()));
            work()?;
            cu!(cuEventRecord(end, self.stream.handle()));
            cu!(cuEventSynchronize(end));
            cu!(cuEventElapsedTime(&mut milliseconds, start, end));
        }
        Ok(f64::from(milliseconds) * 1e3)
    }

    fn with_waits(&self, call: &Call, calls: u64) -> Result<f64> {
        enqueue(&self.flush, 1)?;
        self.stream.wait()?;
        let start = Instant::now();
        for index in 0..calls as usize {
            ensure!(call(index) >= 0, "a call failed");
            self.stream.wait()?;
        }
        Ok(start.elapsed().as_secs_f64() * 1e6)
    }
}

fn enqueue(call: &Call, calls: u64) -> Result<()> {
    let status = (0..calls as usize).map(call).find(|&status| status != 0).unwrap_or(0);
    ensure!(status == 0, "a call returned {status}");
    Ok(())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
