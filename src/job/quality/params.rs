//! The constants of the similarities, and those that settle the layout of their scratch. Kernels
//! get them through cbindgen.

/// The side of the window.
pub const TAPS: u32 = 11;

/// What SSIM adds to both sides of the ratio of means, and of the ratio of variances.
pub const LUMINANCE_CONSTANT: f32 = 6.5025;
pub const CONTRAST_CONSTANT: f32 = 58.5225;

/// The rows of windows that a scoring block takes at a time.
pub const STEP_ROWS: u32 = 8;

/// The windows across the strip that a scoring block takes.
pub const STRIP_COLUMNS: u32 = 118;

/// The pixels for which a pair's scratch holds the sums of one more block of the errors' kernel.
pub const ERROR_BLOCK_PIXELS: u32 = 4096;

/// The most blocks that share a pair's errors.
pub const MOST_ERROR_BLOCKS: u32 = 1024;

/// What the parts of a pair's scratch, and the rows in it, are aligned to: a vector.
pub const SCRATCH_ALIGNMENT: usize = 16;

/// What a block leaves in scratch: a sum for each term of a similarity, or each channel of an error.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sums {
    pub at: [f64; 3],
}
