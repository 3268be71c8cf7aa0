//! The definitions that the host and the kernels share.

/// The side of a cell, in windows. A warp reads a row of a cell at once.
pub const CELL_SIDE: u32 = 32;

/// The rank of a coefficient of 1, and of a distance of 0. No rank is higher.
pub const PERFECT_RANK: u32 = 0x7f80_0000;

/// The rank of a coefficient of 0.
pub const MIDDLE_RANK: u32 = 0x4000_0000;

/// The bit that is added to the rank of a window that is too near to a match.
pub const RULED_OUT: u32 = 0x8000_0000;
