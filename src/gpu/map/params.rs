//! What Rust passes to the elementwise kernels and the running sum.

use crate::job::map::{MOST_OPERANDS, MOST_TARGETS, Settings};

/// How a pack of elements is read or written.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Access {
    /// It is [`Settings::constant`].
    #[default]
    Constant,
    /// Whole.
    Aligned,
    /// In words or elements. Narrow elements are read with the rest of their words.
    Piecewise,
}

/// The rows of an operand or a target.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Lines {
    pub origin: usize,
    pub step: i32,
    pub access: Access,
}

/// Work items in rows, one for each thread.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Items {
    pub count: u64,
    pub columns: u64,
    /// An item's row is the high half of the product of this and its index plus one.
    pub reciprocal: u64,
}

/// How the threads cover the rows.
///
/// A pack is as many elements as fill a vector of the widest type. Each row has a body of whole
/// packs, which starts at an aligned element of the first target, and edge elements on both sides.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct MapCover {
    pub packs: Items,
    /// The first blocks take these.
    pub edges: Items,
    pub edge_blocks: u32,
    /// The number of later blocks in which every thread has a pack.
    pub full_blocks: u32,
    /// The bits that are zero in the address of a body, if that settles where it starts.
    pub alignment_mask: u32,
    /// Elements from a row's first such address, or else from its start, to its body.
    pub margin: u32,
}

#[repr(C)]
pub struct MapParams {
    pub cover: MapCover,
    pub operands: [Lines; MOST_OPERANDS],
    pub targets: [Lines; MOST_TARGETS],
    pub settings: Settings,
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
