//! The constants that settle the layout of the scratch. Kernels get them through cbindgen.

/// The side of the window.
pub const TAPS: u32 = 11;

/// The number of MS-SSIM's scales.
pub const MOST_SCALES: usize = 5;

/// The rows of windows that a scoring block takes at a time.
pub const STEP_ROWS: u32 = 8;

/// The windows across the strip that a scoring block takes.
pub const STRIP_COLUMNS: u32 = 118;
