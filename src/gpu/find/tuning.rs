//! The tuning constants of finding a template. They have not been measured yet. The kernels that
//! rank the windows use the constants of template matching.

/// The threads in a block that finds the keys of cells, with a warp for each cell.
pub const CELLS_THREADS: u32 = 128;

/// The threads in the one block that takes the matches.
pub const SELECT_THREADS: u32 = 512;
