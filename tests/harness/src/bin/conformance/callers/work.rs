//! A call of several blocks to any function, staged with its right outcome.

use crate::cases::{self, Data};
use crate::model::{self, Expected};
use crate::subject::{Purpose, Subject};
use crate::world::World;
use anyhow::{Context as _, Result, ensure};
use rnpp_catalog::{Domain, Forms, Reduction};
use rnpp_harness::call::{self, Callable, Case, Contents, Values};
use rnpp_harness::input::{Input, Placement, Scalars};
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::Memory;
use rnpp_harness::staging::{self, Scratch};

#[derive(Clone, Copy)]
pub enum Function {
    Reduction(&'static Reduction),
    Other(&'static dyn Subject),
}

pub trait Work: Sync {
    fn call(&self, context: &Context) -> i32;

    fn call_plain(&self, npp: &Npp) -> Result<i32>;

    /// Checks the outputs, and wipes them for the next call.
    fn verify(&self, status: i32, memory: &dyn Memory) -> Result<()>;

    /// The address and the bytes of the block with the first source.
    fn source(&self) -> (u64, &[u8]);

    /// The address and the size of a range that holds an output, and no scratch.
    fn output(&self) -> (u64, usize);
}

impl Function {
    pub fn name(self) -> String {
        match self {
            Function::Reduction(row) => row.name.clone(),
            Function::Other(subject) => subject.signature().name,
        }
    }

    pub fn has_plain_form(self) -> bool {
        !matches!(self, Function::Other(subject) if subject.signature().forms == Forms::Ctx)
    }

    /// Each seed gives other values in the same layout.
    pub fn stage(
        self,
        world: &World,
        npp: &Npp,
        seed: u64,
        memory: &mut dyn Memory,
    ) -> Result<Box<dyn Work>> {
        match self {
            Function::Reduction(row) => {
                let (width, height) =
                    if row.domain() == Domain::Image { (613, 413) } else { (250_003, 1) };
                let case = cases::Case {
                    width,
                    height,
                    data: Data::Planted,
                    placement: Placement::default(),
                    seed,
                };
                let input = Input { scalars: Scalars::default(), ..case.input(row) };
                Ok(Box::new((
                    staging::Staged::simply(npp, row, &input, memory)?,
                    model::expect(row, &input),
                )))
            }
            Function::Other(subject) => {
                let mut case =
                    subject.cases(Purpose::Sanitizer).pop().context("there are no cases")?;
                vary(&mut case, seed as usize);
                let right = world.on_host().outputs(&subject.signature(), &case)?;
                let staged = call::Staged::new(
                    npp,
                    &subject.signature(),
                    &case,
                    Scratch::default(),
                    memory,
                )?;
                Ok(Box::new(OfSubject { subject, case, staged, right }))
            }
        }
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

impl Work for (staging::Staged<'static>, Expected) {
    fn call(&self, context: &Context) -> i32 {
        self.0.call(context)
    }

    fn call_plain(&self, npp: &Npp) -> Result<i32> {
        self.0.call_plain(npp)
    }

    fn verify(&self, status: i32, memory: &dyn Memory) -> Result<()> {
        let (staged, right) = self;
        let got = staged.collect(status, memory)?;
        ensure!(right.admits(&got), "got {got}, not {right}");
        staged.wipe_outputs(memory)
    }

    fn source(&self) -> (u64, &[u8]) {
        let (block, plane) = &self.0.planes[0];
        (*block, &plane.bytes)
    }

    fn output(&self) -> (u64, usize) {
        self.0.outputs()
    }
}

struct OfSubject {
    subject: &'static dyn Subject,
    case: Case,
    staged: call::Staged,
    right: Vec<Values>,
}

impl Work for OfSubject {
    fn call(&self, context: &Context) -> i32 {
        self.staged.call(context)
    }

    fn call_plain(&self, npp: &Npp) -> Result<i32> {
        let plain =
            Callable::new(npp, &self.subject.signature(), true, &self.case, &self.staged.places)?;
        // SAFETY: the arguments follow the signature, and name memory that was staged for it.
        Ok(unsafe { plain.call(&Context::default()) })
    }

    fn verify(&self, status: i32, memory: &dyn Memory) -> Result<()> {
        ensure!(status == 0, "the call returned {status}");
        self.subject.admit(
            &self.case,
            &self.staged.collect(status, memory)?.outputs,
            &self.right,
        )?;
        self.staged.wipe_outputs(memory)
    }

    fn source(&self) -> (u64, &[u8]) {
        (self.staged.blocks[0].address, &self.staged.blocks[0].bytes)
    }

    fn output(&self) -> (u64, usize) {
        let block = self.staged.blocks.iter().find(|block| block.output.is_some());
        block.map_or((0, 0), |block| (block.address, block.bytes.len()))
    }
}
