//! The tuning constants of finding a template. No other values have been timed. The other
//! constants of the kernels that rank the windows are those of template matching.

/// The rows of windows in a tile of bytes, as in the tall kernel of template matching.
pub const BYTE_TILE_ROWS: u32 = 16;

/// The rows in a tile that is summed in floats. This lies between the tall and the short kernel,
/// since one kernel stands in for both. With 16, it is larger and spills registers.
pub const FLOAT_TILE_ROWS: u32 = 8;

/// The threads in a block that finds the keys of cells, with a warp for each cell.
pub const CELLS_THREADS: u32 = 128;

/// The threads in the one block that takes the matches.
pub const SELECT_THREADS: u32 = 512;
