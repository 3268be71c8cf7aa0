//! What Rust passes to the reductions' kernels.

use crate::job::reduce::{MAX_CHANNELS, Results, Scalars};

/// The most bytes that one block's partial results take in scratch.
pub const MAX_PARTIAL_BYTES: usize = 64;

/// The same for a quality index.
pub const QUALITY_PARTIAL_BYTES: usize = 192;

/// A place in a grid of work items, or a distance in row-major order.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub column: u32,
    pub row: u32,
}

/// A grid of work items, which is divided evenly among the threads of a range of blocks. The lanes
/// of a warp take 32 consecutive items. Each thread loads its items in batches, which are called
/// rounds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    pub first_block: u32,
    pub blocks: u32,
    /// The number of items from one warp's first item to the next warp's.
    pub warp_spacing: u32,
    pub columns: u32,
    /// The place after the last item.
    pub end: Place,
    /// The distance from an item to the next one in the same round.
    pub within_round: Place,
    /// The distance from the last item of a round to the first of the next.
    pub between_rounds: Place,
}

/// The rows of a source or a mask, as the walks see them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows {
    pub origin: usize,
    /// The bytes from one row of the walks to the next. The body of a single long row is cut into
    /// many rows.
    pub step: i32,
    /// Whether its chunks are aligned wherever the first source's are.
    pub aligned: bool,
}

/// How the blocks cover the sources.
///
/// Each row has a body of whole chunks, which starts at an aligned pixel of the first source, and
/// edge pixels on both sides. A chunk is the fewest pixels that fill whole vectors of that source.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Cover {
    pub first: Rows,
    pub second: Rows,
    pub mask: Rows,
    /// Pixels in a row's body.
    pub body_pixels: u64,
    /// Pixels from one of the walks' rows to the next.
    pub row_pixels: u32,
    /// The number of pixels from a row's first aligned pixel to its body.
    pub margin: u32,
    /// The items are chunks.
    pub body: Walk,
    /// The items are pixels.
    pub edges: Walk,
}

/// What a launch does with its blocks' partial results.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Ending {
    /// There is one block, and it writes the results.
    Alone,
    /// They go to scratch. The block that finishes last merges them and writes the results.
    LastBlock,
    /// They go to scratch, for a second launch.
    Deposit,
    /// This is that second launch.
    Collect,
}

/// The data that the blocks read, and the scalar arguments that an operator gets with it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub cover: Cover,
    pub scalars: [Scalars; MAX_CHANNELS],
    /// The channel of interest, where there is one.
    pub channel: u32,
}

#[repr(C)]
pub struct ReduceParams {
    pub reading: Reading,
    pub results: Results,
    /// The aligned part of scratch, with a place for each block.
    pub partials: usize,
    pub partial_count: u32,
    pub ending: Ending,
    /// Which counter [`Ending::LastBlock`] uses.
    pub counter: u32,
}
