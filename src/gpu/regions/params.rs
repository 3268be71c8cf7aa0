//! What Rust passes to the kernels of the statistics of regions.

use crate::job::regions::Regions;

/// The most bytes that the partial result of one channel takes in scratch.
pub const PIECE_BYTES: usize = 80;

/// What one launch does.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Phase {
    /// Each block counts the tiles of one group of regions.
    Count,
    /// The blocks read all regions, and write the result of each that is not split between them.
    Read,
    /// Each block merges the split region that starts in it, if there is one.
    Merge,
    /// The blocks read the only region, and the last one to finish merges it.
    ReadAndMerge,
}

/// The region that starts in a block and goes on in the next ones.
#[repr(C)]
pub struct Split {
    pub region: u32,
    /// The last block that has a piece of it, or 0 if there is no such region.
    pub last_block: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RegionsParams {
    pub regions: Regions,
    pub results: usize,
    /// In scratch, the number of tiles in each group, as a `u64`.
    pub group_tiles: usize,
    /// In scratch, a [`Split`] for each block.
    pub splits: usize,
    /// In scratch, each block's partial results for the regions that it shares with others.
    pub pieces: usize,
    /// The list is cut into a group for each thread of a block, of this many regions.
    pub group_size: u32,
    /// A region with at most this many items is read by one warp.
    pub warp_items: u32,
    /// XOR with this turns a pair of 16s elements into 16u ones that are 32,768 greater. It is 0 for
    /// the other types.
    pub bias: u32,
    /// The stream's counter of blocks, for [`Phase::ReadAndMerge`].
    pub counter: u32,
    pub phase: Phase,
}
