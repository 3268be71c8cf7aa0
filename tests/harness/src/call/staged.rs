//! Puts a case's buffers in memory between guard bytes, and reads back what a call did.

use super::{Buffer, Callable, Case, Contents, Piece, Place, Values};
use crate::library::{Context, Npp};
use crate::memory::{self, ALIGNMENT, Memory};
use crate::number;
use anyhow::{Result, ensure};
use rnpp_catalog::{Signature, Type};
use std::collections::BTreeMap;
use std::ops::Range;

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
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    /// The pixels of each written buffer, in the case's order.
    pub outputs: Vec<Values>,
}

/// A buffer in memory, with what surrounds it.
pub struct Block {
    pub name: String,
    pub address: u64,
    /// All of it, before the call.
    pub bytes: Vec<u8>,
    /// The rows that a call may write, from the top.
    writable: Vec<Range<usize>>,
    /// The type of its values, if it is an output.
    pub output: Option<Type>,
}

/// A call that is ready to be made, any number of times.
pub struct Staged {
    callable: Callable,
    signature: Signature,
    /// The case without its buffers.
    arguments: Case,
    pub places: BTreeMap<String, Place>,
    pub blocks: Vec<Block>,
    /// NVIDIA's NPP is not held to the bounds of its buffers.
    guarded: bool,
}

impl Staged {
    pub fn new(
        npp: &Npp,
        signature: &Signature,
        case: &Case,
        scratch: Scratch,
        memory: &mut dyn Memory,
    ) -> Result<Staged> {
        let (mut places, mut blocks) = (BTreeMap::new(), Vec::new());
        for (name, buffer) in &case.buffers {
            let mut buffer = buffer.clone();
            let is_scratch = matches!(buffer.contents, Contents::Scratch(_));
            let (width, pixels) = match &buffer.contents {
                Contents::Pixels(_) => (buffer.width, buffer.values().bytes),
                Contents::Pieces(pieces) => {
                    Piece::join(pieces, &places).map(|all| (all.len(), all))?
                }
                Contents::Scratch(query) => {
                    let bytes = Callable::scratch_bytes(npp, query, case, &memory.context())?;
                    buffer.placement.offset = scratch.shift;
                    (bytes, vec![scratch.fill; bytes])
                }
            };
            buffer.width = width;
            let is_writable = buffer.written || is_scratch;
            let (bytes, rows) = lay_out(&buffer, &pixels, is_writable);
            let (address, pitch) = (memory.place(&bytes)?, buffer.pitch() as i32);
            let place = Place {
                origin: address + rows[0].start as u64,
                step: if buffer.placement.bottom_up { -pitch } else { pitch },
                bytes: pixels.len(),
            };
            places.insert(name.clone(), place);
            blocks.push(Block {
                name: name.clone(),
                address,
                bytes,
                writable: if is_writable { rows } else { Vec::new() },
                output: buffer.written.then(|| buffer.element.part()),
            });
        }
        let callable = Callable::new(npp, signature, false, case, &places)?;
        let (signature, arguments) = (signature.clone(), case.arguments_alone());
        Ok(Staged { callable, signature, arguments, places, blocks, guarded: !npp.is_nvidia() })
    }

    /// The same call, or its plain form, with the arguments that `change` has in place of its own.
    pub fn changed(&self, npp: &Npp, plain: bool, change: &Case) -> Result<Callable> {
        let mut case = self.arguments.clone();
        case.arguments.extend(change.arguments.clone());
        Callable::new(npp, &self.signature, plain, &case, &self.places)
    }

    pub fn call(&self, context: &Context) -> i32 {
        // SAFETY: the arguments follow the signature, and name memory that was staged for it.
        unsafe { self.callable.call(context) }
    }

    pub fn run(&self, memory: &dyn Memory) -> Result<Outcome> {
        self.collect(self.call(&memory.context()), memory)
    }

    /// Reads the outputs, and checks that nothing but they and the scratch changed.
    pub fn collect(&self, status: i32, memory: &dyn Memory) -> Result<Outcome> {
        let mut outputs = Vec::new();
        for block in self.blocks.iter().filter(|block| self.guarded || block.output.is_some()) {
            let (mut now, mut bytes) = (block.read(memory)?, Vec::new());
            for row in &block.writable {
                bytes.extend_from_slice(&now[row.clone()]);
                now[row.clone()].copy_from_slice(&block.bytes[row.clone()]);
            }
            ensure!(!self.guarded || now == block.bytes, "stray writes at {}", block.name);
            outputs.extend(block.output.map(|part| Values { part, bytes }));
        }
        Ok(Outcome { status, outputs })
    }

    /// The address and the length of each row of each output, in the order of an [`Outcome`].
    pub fn output_rows(&self) -> impl Iterator<Item = (u64, usize)> {
        self.blocks.iter().filter(|block| block.output.is_some()).flat_map(|block| {
            block.writable.iter().map(|row| (block.address + row.start as u64, row.len()))
        })
    }

    /// Whether all memory is as it was staged.
    pub fn is_untouched(&self, memory: &dyn Memory) -> Result<bool> {
        self.blocks
            .iter()
            .try_fold(true, |so_far, block| Ok(so_far && block.read(memory)? == block.bytes))
    }

    /// Puts the outputs back as they were staged. Scratch stays as the last call left it.
    pub fn wipe_outputs(&self, memory: &dyn Memory) -> Result<()> {
        // SAFETY: this is the block, whole.
        let wipe = |block: &Block| unsafe { memory.write(block.address, &block.bytes) };
        self.blocks.iter().filter(|block| block.output.is_some()).try_for_each(wipe)
    }
}

impl Block {
    fn read(&self, memory: &dyn Memory) -> Result<Vec<u8>> {
        // SAFETY: this is the block, whole.
        unsafe { memory.read(self.address, self.bytes.len()) }
    }
}

/// A buffer's block, and where each row is in it. A source ends with its last pixel, and under a
/// sanitizer so does every buffer.
fn lay_out(buffer: &Buffer, pixels: &[u8], is_writable: bool) -> (Vec<u8>, Vec<Range<usize>>) {
    let margin = if is_writable && !memory::is_sanitized() { ALIGNMENT } else { 0 };
    let (row_bytes, pitch, last) = (buffer.row_bytes(), buffer.pitch(), buffer.height - 1);
    let start = margin + buffer.placement.offset * buffer.pixel_bytes();
    // Around a source lie both ends of the type, so that a stray read changes the result.
    let (least, greatest) = number::range(buffer.element.part());
    let poison = number::encode(buffer.element.part(), &[least, greatest, greatest, least, least]);
    let filler = if is_writable { vec![Buffer::GUARD] } else { poison };
    let length = start + last * pitch + row_bytes + margin;
    let mut bytes = filler.repeat(length.div_ceil(filler.len()));
    bytes.truncate(length);
    let row = |y| {
        let at = start + if buffer.placement.bottom_up { last - y } else { y } * pitch;
        bytes[at..at + row_bytes].copy_from_slice(&pixels[y * row_bytes..][..row_bytes]);
        at..at + row_bytes
    };
    let rows = (0..=last).map(row).collect();
    (bytes, rows)
}
