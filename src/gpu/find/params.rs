//! What Rust passes to the kernels that find a template.

use crate::gpu::matching::params::MatchParams;

/// The contents of scratch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Ranks {
    /// The address of the windows' ranks, which lie in row-major order without padding.
    pub origin: usize,
    /// The address of the keys.
    pub keys: usize,
    /// The number of windows across and down.
    pub width: u32,
    pub height: u32,
}

#[repr(C)]
pub struct RankParams {
    /// Its `scores` are not used, and its `tile_columns` count pixels in every kernel. It is
    /// `normalised` for a coefficient, and not for a distance.
    pub sums: MatchParams,
    pub ranks: Ranks,
}

/// `job::find::Job` describes the fields that it also has.
#[repr(C)]
pub struct SelectParams {
    pub ranks: Ranks,
    pub matches: usize,
    /// The keys are those of the cells if `count` exceeds 1, and otherwise those of the blocks that
    /// ranked the windows.
    pub key_count: u32,
    pub count: u32,
    pub separation: u32,
    pub least_rank: u32,
    pub is_distance: bool,
}
