//! What Rust passes to the reductions' kernels.

use crate::job::reduce::{MAX_CHANNELS, Results, Scalars};

/// The most bytes that one block's post takes in scratch. A post holds the block's partial results,
/// and as many bytes of tags (see `cuda/reduce/posts.cuh`).
pub const POST_BYTES: usize = 128;

/// The same for a quality index.
pub const QUALITY_POST_BYTES: usize = 384;

/// A range of block indices.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Blocks {
    pub first: u32,
    pub count: u32,
}

/// How the chunks of the rows' bodies are divided among threads.
///
/// A thread loads its chunks in batches, which are called rounds. The evenly spaced chunks of one
/// round are a slot, and each row has the same number of slots. Consecutive threads take
/// consecutive slots.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyWalk {
    pub blocks: Blocks,
    /// The slots in a row.
    pub slots: u32,
    pub last_row: u32,
    pub row_chunks: u32,
    /// The last row is shorter than the others where a single long row was cut into many.
    pub last_row_chunks: u32,
    /// The first chunks of a row's slots are consecutive, but for a gap of this many chunks after
    /// every 32 slots.
    pub warp_gap: u32,
    /// The distance from one chunk of a slot to the next.
    pub spacing: u32,
    /// `spacing` times the number of chunks in a slot.
    pub reach: u32,
    /// The distance from a thread's slot to its next one, in whole rows and further slots.
    pub row_stride: u32,
    pub slot_stride: u32,
}

/// How the edge pixels are divided among threads. Consecutive threads take consecutive pixels of the
/// first `spacing` rows, and each then stays in its column.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EdgeWalk {
    pub blocks: Blocks,
    /// The edge pixels in a row.
    pub columns: u32,
    /// The height of the sources.
    pub rows: u32,
    /// The distance in rows between a thread's pixels. Rows that far apart have equal heads.
    pub spacing: u32,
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
    pub body: BodyWalk,
    pub edges: EdgeWalk,
    /// Pixels from one of the walks' rows to the next.
    pub row_pixels: u32,
    /// The number of pixels from a row's first aligned pixel to its body.
    pub margin: u32,
    pub second: Rows,
    pub mask: Rows,
    /// Pixels in a row's body.
    pub body_pixels: u64,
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
    /// Whether the grid is one block that has a thread for each pixel, and needs no walk.
    pub is_tiny: bool,
    /// The aligned part of scratch, with room for each block's post.
    pub posts: usize,
    /// The halves of the tag that marks this call's posts.
    pub tag: [u32; 2],
    pub reading: Reading,
    pub results: Results,
}
