//! The tuned numbers of `nppiRectStdDev`.

/// The pixels of a block's row. Each has a thread.
pub const DEVIATION_COLUMNS: u32 = 128;

/// The rows of a block. A thread loads all its corners before it uses any.
pub const DEVIATION_ROWS: u32 = 4;
