//! What Rust passes to the kernels of integral images.

use crate::gpu::params::Image;
use crate::job::integral::Integrand;

/// Rows that one block integrates.
pub const BAND_ROWS: u32 = 16;

/// A warp for each row of a band.
pub const INTEGRAL_THREADS: u32 = 512;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Table {
    pub image: Image,
    /// The bits of the start value, in the output's type.
    pub start: u64,
    pub integrand: Integrand,
}

/// The blocks take the tables by turns.
#[repr(C)]
pub struct IntegralParams {
    pub source: Image,
    pub tables: [Table; 2],
    /// Whether there is a second table.
    pub has_squares: bool,
    /// Whether a first kernel has summed the columns above each band. If not, the band's block does.
    pub has_column_sums: bool,
}

#[repr(C)]
pub struct DeviationParams {
    pub sums: Image,
    pub squares: Image,
    pub output: Image,
    /// The rectangle's width and height.
    pub across: u32,
    pub down: u32,
    /// A block's threads cover 2 to this power of columns, and as many rows as that leaves.
    pub column_bits: u32,
    /// How many rows of threads take chains of rectangles. It is a multiple of `down`.
    pub chains: u32,
    /// The rectangle's pixels, or 0 if they are too many for the arithmetic in integers.
    pub count: u32,
    /// One over that count, as a pair of floats.
    pub share: [f32; 2],
    /// The most bits that a difference along an edge of the squares' integral may have, so that a
    /// rectangle's sum times `count` stays below 2^62.
    pub square_bits: u32,
    /// Two to the minus scale factor.
    pub scale: f32,
    pub in_doubles: InDoubles,
}

/// A rectangle's pixels, and one over that.
#[repr(C)]
pub struct InDoubles {
    pub count: f64,
    pub share: f64,
}
