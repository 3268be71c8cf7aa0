//! A call of several blocks to any function, staged on a stream with its right outcome.

use super::gate::Gate;
use crate::any::{Function, Row};
use crate::reductions::cases::{self, Data};
use crate::reductions::model;
use crate::subject::Purpose;
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Domain, Signature};
use rnpp_harness::call::{Case, Contents, Outcome, Place, Placement, Scratch, Staged};
use rnpp_harness::cuda::{Allocation, Stream};
use rnpp_harness::library::Npp;
use rnpp_harness::memory::{Device, Memory};
use rnpp_harness::reduction::{Input, Results, Scalars};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// A call that is not yet in memory.
#[derive(Clone)]
pub struct Work {
    signature: &'static Signature,
    pub case: Case,
    judge: Arc<dyn Fn(Outcome) -> Result<()> + Send + Sync>,
}

impl Work {
    /// Each seed gives other values in the same layout.
    pub fn new(world: &World, function: &'static Function, seed: u64) -> Result<Work> {
        Work::with_length(world, function, seed, 250_003)
    }

    /// `length` is that of a signal that is reduced.
    pub fn with_length(
        world: &World,
        function: &'static Function,
        seed: u64,
        length: usize,
    ) -> Result<Work> {
        let signature = &function.signature;
        match function.row {
            Row::Reduction(row) => {
                let (width, height) =
                    if row.domain() == Domain::Image { (613, 413) } else { (length, 1) };
                let input = cases::Case::dense(width, height, Data::Planted, seed).input(row);
                let input = Input { scalars: Scalars::default(), ..input };
                let right = model::expect(row, &input);
                let judge = Arc::new(move |outcome| {
                    let got = Results::from(outcome);
                    ensure!(right.admits(&got), "got {got}, not {right}");
                    Ok(())
                });
                Ok(Work { signature, case: input.case(row, Placement::default()), judge })
            }
            Row::Other(subject) => {
                let mut case = subject.cases(Purpose::Sanitizer).pop().context("no cases")?;
                vary(&mut case, seed as usize);
                let (right, own) = (world.on_host().outputs(signature, &case)?, case.clone());
                let judge = Arc::new(move |Outcome { status, outputs }| {
                    ensure!(status == 0, "the call returned {status}");
                    subject.admit(&own, &outputs, &right)
                });
                Ok(Work { signature, case, judge })
            }
        }
    }

    /// On a new stream, with no more memory than it needs.
    pub fn stage_lean(self, world: &World) -> Result<Job> {
        let (gpu, npp) = world.gpu()?;
        self.stage(npp, Device::in_arena(gpu.stream()?, Allocation::new(0)?))
    }

    pub fn stage(self, npp: &Npp, mut device: Device) -> Result<Job> {
        let staged = Staged::new(npp, self.signature, &self.case, Scratch::default(), &mut device)?;
        device.stream.wait()?;
        Ok(Job { device, staged, work: self })
    }
}

/// Overwrites the start of the first source with its end.
fn vary(case: &mut Case, seed: usize) {
    let source = &mut case.buffers[0].1;
    let (mut bytes, pixels) =
        (source.values().bytes, source.width * source.height / 64 * (seed % 32));
    let end = bytes.len() - pixels * source.pixel_bytes();
    bytes.copy_within(end.., 0);
    source.contents = Contents::Pixels(bytes);
}

pub struct Job {
    pub device: Device,
    pub staged: Staged,
    work: Work,
}

impl Job {
    pub fn new(
        world: &World,
        npp: &Npp,
        function: &'static Function,
        stream: Stream,
        seed: u64,
    ) -> Result<Job> {
        Work::new(world, function, seed)?.stage(npp, Device::new(stream)?)
    }

    pub fn on_new_stream(world: &World, function: &'static Function, seed: u64) -> Result<Job> {
        let (gpu, npp) = world.gpu()?;
        Job::new(world, npp, function, gpu.stream()?, seed)
    }

    pub fn call(&self) -> i32 {
        self.staged.call(&self.device.context())
    }

    /// Checks the outputs, and wipes them for the next call.
    pub fn verify(&self, status: i32) -> Result<()> {
        let outcome = self.staged.collect(status, &self.device);
        outcome.and_then(&*self.work.judge).context(&*self.work.signature.name)?;
        self.staged.wipe_outputs(&self.device)?;
        self.device.stream.wait()
    }

    pub fn scratch(&self) -> impl Iterator<Item = Place> {
        let buffers = self.work.case.buffers.iter();
        buffers
            .filter(|(_, buffer)| matches!(buffer.contents, Contents::Scratch(_)))
            .map(|(name, _)| self.staged.places[name])
    }

    /// Empties the source, and holds the stream with a kernel that fills it again at its end.
    pub fn hold(&mut self) -> Result<Gate> {
        self.verify(self.call())?;
        let (source, bytes) = (self.staged.blocks[0].address, &self.staged.blocks[0].bytes);
        let (gate, copy) = (Gate::new()?, self.device.place(bytes)?);
        // SAFETY: both blocks are as long as the source.
        unsafe {
            self.device.write(source, &vec![0; bytes.len()])?;
            gate.hold(&self.device.stream, source, copy, bytes.len())?;
        }
        Ok(gate)
    }

    /// `call` returns at once on a held stream, and sees what the kernel before it writes.
    pub fn behind_gate(&mut self, call: impl Fn(&Job) -> Result<i32>) -> Result<()> {
        let gate = self.hold()?;
        let status = call(self)?;
        thread::sleep(Duration::from_millis(5));
        ensure!(!self.device.stream.is_idle(), "the call waited for its stream");
        gate.open();
        self.verify(status)
    }
}
