//! What Rust passes to the elementwise kernels and the running sum.

use crate::job::map::{MOST_OPERANDS, Settings};

pub const FIRST_CONSTANT_BIT: u32 = 8;

/// The parameter of the kernel for one row.
///
/// A pack is as many elements as fill a vector of the widest type. The row has a body of whole
/// packs, and edge elements on both sides of it. The packs and then the edge elements
/// are dealt out to the grid's threads in turn. Addresses are those of the body's first element.
///
/// What a thread needs for its loads comes first, so that it lies in one line of the constant cache.
#[repr(C)]
pub struct SignalParams {
    /// A multiple of the warp size, so that no warp has both packs and edge elements.
    pub packs: u64,
    pub edges: u32,
    /// The number of edge elements before the body.
    pub head: u32,
    /// A bit for each operand and then for each target, which is set if its packs are not aligned.
    /// From [`FIRST_CONSTANT_BIT`] on, a bit for each operand that is a constant or is unused.
    pub traits: u32,
    /// This is `packs` if each pack has a thread of its own and none is prefetched, and else 0.
    pub resident_packs: u32,
    /// That of a constant is not used.
    pub operands: [usize; MOST_OPERANDS],
    pub target: usize,
    pub settings: Settings,
    pub second_target: usize,
    /// In this many blocks, each thread prefetches the pack of a later block's thread.
    pub prefetching_blocks: u32,
}

/// The rows of an operand or a target.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Lines {
    pub origin: usize,
    pub step: i32,
    /// This is 0 if the packs of all rows are aligned.
    pub skew: u32,
}

/// Work items in rows, one for each thread.
#[repr(C)]
pub struct Items {
    pub count: u64,
    /// An item's row is the high half of the product of this and its index plus one.
    pub reciprocal: u64,
    pub columns: u32,
}

/// The parameter of the kernel for several rows. Each row has a body of whole packs, which starts at
/// an aligned element of the target, and edge elements on both sides.
#[repr(C)]
pub struct RowsParams {
    /// The number of blocks that take the edges. They come first.
    pub edge_blocks: u32,
    /// The bits that are zero in the address of a body, if that settles where it starts.
    pub alignment_mask: u32,
    /// Elements from a row's first such address, or else from its start, to its body.
    pub margin: u32,
    pub packs: Items,
    pub edges: Items,
    pub operands: [Lines; 2],
    pub target: Lines,
    pub last_row: u32,
    /// Whether there are no packs, and a row of `edges` stands for `STACKED_ROWS` rows of the image.
    pub is_stacked: bool,
}

/// The bytes of scratch in which a tile of the running sum publishes its total. Such a record is
/// called a post.
pub const POST_BYTES: usize = 16;

/// Indices count from the start of the vector that holds the destination's first element.
#[repr(C)]
pub struct RunningSumParams {
    /// The addresses of index 0.
    pub source: usize,
    pub target: usize,
    pub start: u64,
    pub end: u64,
    /// A post for each tile.
    pub posts: usize,
    pub tiles: u32,
    /// A value that marks this call's posts, so that nothing else in the scratch is taken for one.
    /// Neither half is 0.
    pub tag: [u64; 2],
}
