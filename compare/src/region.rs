//! The signals and images that a call reads and writes, from the catalog's extents.

use crate::call::{Call, IMAGE_DESCRIPTOR, word};
use crate::memory::{Memory, zeros};
use crate::skip::{Result, Skip};
use crate::symbol::Row;
use rnpp_catalog::number::Number;
use rnpp_catalog::quality::Pairs;
use rnpp_catalog::{Direction, Param, Role, Space, Type};
use std::ops::Range;

/// The most that is read at once, so that a comparison needs little host memory.
const PIECE_BYTES: usize = 4 << 20;

/// An image. A signal or a list of results is one row. It is empty if its pointer is null or a
/// side is below 1.
#[derive(Clone)]
pub struct Region {
    pub param: &'static Param,
    /// The parameter's index, and the channel or the image in a batch.
    pub index: usize,
    pub item: usize,
    pub address: u64,
    pub step: i64,
    pub width: usize,
    pub height: usize,
    /// The types of the numbers in a pixel.
    pub parts: Vec<Type>,
}

/// All but scratch, in the order of the parameters.
pub fn of(call: &Call) -> Result<Vec<Region>> {
    let (params, mut all) = (call.params(), Vec::new());
    for (index, param) in params.iter().enumerate() {
        let sides = |channel| param.extent.sides(channel, |role, at| call.int(role, at));
        let mut add = |item, address, step, sides: [i64; 2], parts: Vec<Type>| {
            let is_empty = address == 0 || sides.iter().any(|&side| side < 1);
            let [width, height] = sides.map(|side| if is_empty { 0 } else { side as usize });
            all.push(Region { param, index, item, address, step, width, height, parts });
        };
        match (param.role, param.space) {
            (Role::Scratch | Role::ScratchList, _) | (_, Space::Value) => {}
            (_, Space::Host) if param.direction == Direction::In => {}
            (Role::ImageList, _) => {
                let Row::Quality(row) = call.function().row else { return Err(Skip::Panic) };
                for (item, descriptor) in call.arrays[index].chunks(IMAGE_DESCRIPTOR).enumerate() {
                    let (step, parts) = (int(descriptor, 2), vec![Type::U8; row.channels]);
                    add(item, word(descriptor), step, size_of_pair(call, item), parts);
                }
            }
            (_, Space::DeviceByChannel) => {
                for (item, address) in call.arrays[index].chunks(8).enumerate() {
                    add(item, word(address), 0, sides(item), call.parts_of(param));
                }
            }
            _ => {
                let has_step = params.get(index + 1).is_some_and(|next| next.role == Role::Step);
                let step = if has_step { call.values[index + 1] as i32 } else { 0 };
                let parts = call.parts_of(param).repeat(param.channels);
                add(0, call.values[index] as u64, step.into(), sides(0), parts);
            }
        }
    }
    all.iter().try_for_each(|region| region.checked_span().map(drop).ok_or(Skip::ForeignMemory))?;
    Ok(all)
}

fn int(bytes: &[u8], at: usize) -> i64 {
    Number::decode(Type::S32, &bytes[4 * at..][..4]).bits() as i64
}

/// The size of a batch's pair. In an `_Advanced` batch, one that exceeds the ROI is not read.
pub fn size_of_pair(call: &Call, pair: usize) -> [i64; 2] {
    let roi = [0, 1].map(|axis| call.int(Role::Roi, axis));
    if !matches!(call.function().row, Row::Quality(row) if row.pairs == Pairs::Advanced) {
        return roi;
    }
    let list = call.index_of(Role::ImageList).map_or(&[][..], |index| &call.arrays[index]);
    let own = list.chunks(IMAGE_DESCRIPTOR).nth(pair).map(|it| [int(it, 3), int(it, 4)]);
    own.filter(|own| (0..2).all(|axis| (1..=roi[axis]).contains(&own[axis]))).unwrap_or_default()
}

/// Some rows of a region, or a part of one row.
pub struct Piece {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.height == 0
    }

    pub fn is_read(&self) -> bool {
        self.param.direction != Direction::Out
    }

    pub fn is_written(&self) -> bool {
        self.param.direction != Direction::In
    }

    pub fn pixel_bytes(&self) -> usize {
        self.parts.len() * self.parts[0].bytes()
    }

    pub fn row_bytes(&self) -> usize {
        self.width * self.pixel_bytes()
    }

    /// The address of a row.
    pub fn row(&self, y: usize) -> u64 {
        self.address.wrapping_add_signed(y as i64 * self.step)
    }

    fn checked_span(&self) -> Option<Range<u64>> {
        let reach = (self.height.saturating_sub(1) as i64).checked_mul(self.step)?;
        let last = self.address.checked_add_signed(reach)?;
        let row_bytes = self.width.checked_mul(self.pixel_bytes())?;
        row_bytes.checked_mul(self.height)?;
        Some(self.address.min(last)..self.address.max(last).checked_add(row_bytes as u64)?)
    }

    /// From its first byte in memory to its last.
    pub fn span(&self) -> Range<u64> {
        self.checked_span().expect("it was checked when the region was made")
    }

    /// They cover the region in row-major order.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        let Region { width, height, .. } = *self;
        let pitch = self.row_bytes().max(self.step.unsigned_abs() as usize).max(1);
        let (down, across) = ((PIECE_BYTES / pitch).max(1), PIECE_BYTES / self.pixel_bytes());
        (0..height).step_by(down).flat_map(move |y| {
            let piece =
                move |x| Piece { columns: x..width.min(x + across), rows: y..height.min(y + down) };
            (0..width).step_by(across).map(piece)
        })
    }

    /// The pixels of a piece, row after row.
    ///
    /// # Safety
    /// The region's span is live in `memory`.
    pub unsafe fn read(
        &self,
        memory: &dyn Memory,
        Piece { columns, rows }: &Piece,
    ) -> Result<Vec<u8>> {
        let address = self.row(rows.start) + (columns.start * self.pixel_bytes()) as u64;
        let part = Region { address, width: columns.len(), height: rows.len(), ..self.clone() };
        let (span, row_bytes) = (part.span(), part.row_bytes());
        // SAFETY: the part lies within the region.
        let bytes = unsafe { memory.read(span.clone())? };
        if part.height == 1 || part.step == row_bytes as i64 {
            return Ok(bytes);
        }
        let mut packed = zeros((row_bytes * part.height) as u64)?;
        for (y, row) in packed.chunks_mut(row_bytes).enumerate() {
            row.copy_from_slice(&bytes[(part.row(y) - span.start) as usize..][..row_bytes]);
        }
        Ok(packed)
    }
}

/// The memory of regions that overlap, as those of an in-place call do. A block is copied as a
/// whole, so its regions overlap in the same way in the copy.
pub struct Block {
    pub span: Range<u64>,
    /// Indices among the call's regions.
    pub members: Vec<usize>,
}

pub fn blocks(regions: &[Region]) -> Vec<Block> {
    let mut order: Vec<_> = (0..regions.len()).filter(|&at| !regions[at].is_empty()).collect();
    order.sort_by_key(|&at| regions[at].span().start);
    let mut blocks = Vec::<Block>::new();
    for at in order {
        let span = regions[at].span();
        match blocks.last_mut().filter(|block| span.start < block.span.end) {
            Some(block) => {
                block.span.end = block.span.end.max(span.end);
                block.members.push(at);
            }
            None => blocks.push(Block { span, members: vec![at] }),
        }
    }
    blocks
}

impl Block {
    /// Makes the members lie in a copy of the block that begins at `start`.
    pub fn move_to(&self, start: u64, regions: &mut [Region]) {
        for &at in &self.members {
            regions[at].address = start + (regions[at].address - self.span.start);
        }
    }
}
