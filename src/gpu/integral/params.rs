//! What Rust passes to the kernels of integral images.

use crate::gpu::params::Image;
use crate::job::integral::Integrand;

/// Rows that one block integrates.
pub const BAND_ROWS: u32 = 16;

/// Columns that one block sums from band to band.
pub const STRIP_COLUMNS: u32 = 64;

/// A warp for each row of a band.
pub const INTEGRAL_THREADS: u32 = 512;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Table {
    pub image: Image,
    pub start: f64,
    pub integrand: Integrand,
}

/// The blocks take the tables by turns.
#[repr(C)]
pub struct IntegralParams {
    pub source: Image,
    pub tables: [Table; 2],
    pub table_count: u32,
}

#[repr(C)]
pub struct DeviationParams {
    pub sums: Image,
    pub squares: Image,
    pub output: Image,
    /// The rectangle's width and height.
    pub across: u32,
    pub down: u32,
    /// Its pixels, and one over that.
    pub count: f64,
    pub share: f64,
    /// Two to the minus scale factor.
    pub scale: f64,
    pub blocks_in_row: u32,
}
