//! Puts one call's arguments in memory between guard bytes, and reads back what it did.

use crate::arguments::{Arguments, OUTPUT_SLOT, Places};
use crate::input::{Input, Placement, Plane};
use crate::library::{Context, Function, Npp};
use crate::memory::{ALIGNMENT, Memory};
use crate::number::Number;
use anyhow::{Result, ensure};
use rnpp_catalog::{Output, Reduction, Role};
use std::fmt;

const GUARD: u8 = 0xa5;

/// The state in which scratch arrives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scratch {
    /// Bytes past an aligned address.
    pub shift: usize,
    pub fill: u8,
}

impl Scratch {
    /// By turns, at every alignment and with three fills.
    pub fn awkward(turn: usize) -> Scratch {
        Scratch { shift: turn * 7 % 17, fill: [0xff, 0, 0x7f][turn / 3 % 3] }
    }
}

/// What a call returned and wrote.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: i32,
    /// Every output's values, one output after another; none if no output was written.
    pub values: Vec<Number>,
}

/// The output that each of an outcome's values belongs to.
pub fn outputs_by_value(row: &Reduction) -> impl Iterator<Item = Output> {
    let values = |output: Output| row.results() * (1 + usize::from(output.element.is_pair()));
    row.outputs().flat_map(move |output| std::iter::repeat_n(output, values(output)))
}

/// The values of a call that succeeded, or else `!` and the status.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(Number::to_string).collect();
        if self.status == 0 {
            write!(f, "{}", values.join(" "))
        } else {
            write!(f, "!{}", self.status)
        }
    }
}

/// A call that is ready to be made, any number of times.
pub struct Staged<'a> {
    pub row: &'a Reduction,
    pub arguments: Arguments,
    function: Function,
    /// Each with the address of its block.
    pub planes: Vec<(u64, Plane)>,
    /// The outputs and then the scratch, with guard bytes around each.
    written_block: u64,
    written_before: Vec<u8>,
    scratch_range: std::ops::Range<usize>,
}

impl<'a> Staged<'a> {
    pub fn new(
        npp: &Npp,
        row: &'a Reduction,
        input: &Input,
        placement: Placement,
        scratch: Scratch,
        memory: &mut dyn Memory,
    ) -> Result<Staged<'a>> {
        let extent = npp.extent(row.domain(), input.width as i64, input.height as i64);
        let start =
            (row.outputs().count() * OUTPUT_SLOT + 1).next_multiple_of(ALIGNMENT) + scratch.shift;
        let scratch_range = start..start + npp.scratch_bytes(row, extent, &memory.context())?;
        let mut written_before = vec![GUARD; scratch_range.end + ALIGNMENT];
        written_before[scratch_range.clone()].fill(scratch.fill);

        let mut planes = Vec::new();
        for plane in (0..input.planes.len()).map(|index| Plane::new(row, input, index, placement)) {
            planes.push((memory.place(&plane.bytes)?, plane));
        }
        let written_block = memory.place(&written_before)?;
        let places = Places {
            planes: &planes
                .iter()
                .map(|(block, plane)| (block + plane.origin as u64, plane.step))
                .collect::<Vec<_>>(),
            extent,
            outputs: written_block + output_offset(0) as u64,
            scratch: written_block + start as u64,
        };
        let (arguments, function) =
            (Arguments::new(row, places, &input.scalars), npp.reduction(row, false)?);
        Ok(Staged {
            row,
            arguments,
            function,
            planes,
            written_block,
            written_before,
            scratch_range,
        })
    }

    /// Staged in the simplest way: aligned and dense.
    pub fn simply(
        npp: &Npp,
        row: &'a Reduction,
        input: &Input,
        memory: &mut dyn Memory,
    ) -> Result<Staged<'a>> {
        Staged::new(npp, row, input, Placement::default(), Scratch::default(), memory)
    }

    /// The argument of the first parameter whose role is `wanted`.
    pub fn word(&mut self, wanted: impl Fn(Role) -> bool) -> &mut u64 {
        let index = self.row.params.iter().position(|param| wanted(param.role));
        &mut self.arguments.words[index.expect("the row has such a parameter")]
    }

    /// Calls the `_Ctx` form.
    pub fn call(&self, context: &Context) -> i32 {
        // SAFETY: the words follow the row, and name memory that was staged for it.
        unsafe { self.function.status(&self.arguments.words, Some(context)) }
    }

    pub fn call_plain(&self, npp: &Npp) -> Result<i32> {
        // SAFETY: as in `call`.
        Ok(unsafe { npp.reduction(self.row, true)?.status(&self.arguments.words, None) })
    }

    /// Calls the `_Ctx` form and collects.
    pub fn run(&self, memory: &dyn Memory) -> Result<Outcome> {
        self.collect(self.call(&memory.context()), memory)
    }

    /// Reads the outputs, and checks that nothing but they and the scratch changed.
    pub fn collect(&self, status: i32, memory: &dyn Memory) -> Result<Outcome> {
        // SAFETY: this is the block, whole.
        let mut written = unsafe { memory.read(self.written_block, self.written_before.len())? };
        for (block, plane) in &self.planes {
            // SAFETY: as above.
            let now = unsafe { memory.read(*block, plane.bytes.len())? };
            ensure!(now == plane.bytes, "a source changed");
        }
        let mut values = Vec::new();
        for (index, output) in self.row.outputs().map(|output| output.element).enumerate() {
            let bytes = &mut written[output_offset(index)..][..output.bytes() * self.row.results()];
            let part = output.part();
            values.extend(bytes.chunks(part.bytes()).map(|bytes| Number::decode(part, bytes)));
            bytes.fill(GUARD);
        }
        written[self.scratch_range.clone()]
            .copy_from_slice(&self.written_before[self.scratch_range.clone()]);
        ensure!(
            written == self.written_before,
            "bytes outside the outputs and the scratch changed"
        );
        Ok(Outcome { status, values: if status < 0 { Vec::new() } else { values } })
    }

    /// Whether the outputs and the scratch are as they were staged.
    pub fn is_untouched(&self, memory: &dyn Memory) -> Result<bool> {
        // SAFETY: this is the block, whole.
        Ok(unsafe { memory.read(self.written_block, self.written_before.len())? }
            == self.written_before)
    }

    /// The address and the size of the outputs, with their guard bytes.
    pub fn outputs(&self) -> (u64, usize) {
        (self.written_block, self.scratch_range.start)
    }

    /// Puts guard bytes back in the outputs. Scratch stays as the last call left it.
    pub fn wipe_outputs(&self, memory: &dyn Memory) -> Result<()> {
        // SAFETY: this is the start of the block.
        unsafe {
            memory.write(self.written_block, &self.written_before[..self.scratch_range.start])
        }
    }
}

/// An output lies in the middle of its slot.
fn output_offset(index: usize) -> usize {
    index * OUTPUT_SLOT + OUTPUT_SLOT / 2
}
