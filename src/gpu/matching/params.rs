//! What Rust passes to the matching kernels.

use crate::gpu::params::Image;

/// The constants that follow from the template's area, in one precision.
#[repr(C)]
pub struct Area<R> {
    /// The area, and one over it.
    pub area: R,
    pub per_pixel: R,
    /// A flat window with a greater sum has the coefficient 0.
    pub most_exact_sum: R,
}

/// Channels are left interleaved, so an image's width counts samples.
#[repr(C)]
pub struct MatchParams {
    pub source: Image,
    pub pattern: Image,
    pub scores: Image,
    /// The zero samples that lie before the source in the first window, and the zero rows above it.
    pub left: u32,
    pub above: u32,
    pub channels: u32,
    /// The channels before this one are written.
    pub scored_channels: u32,
    /// The template's width in pixels.
    pub columns: u32,
    /// The rows of scores in a tile: at most as many as the kernel's threads hold.
    pub tile_rows: u32,
    /// The columns of windows in a tensor kernel's tile.
    pub tile_columns: u32,
    /// The logarithm of the samples in each row of a direct kernel's block.
    pub width_bits: u32,
    /// The template's area.
    pub pixels: u64,
    pub doubles: Area<f64>,
    pub floats: Area<f32>,
    /// A bound on the roundings that a term of a tile's sum passes through.
    pub longest_sum: f32,
    /// Whether a sum of products is divided by the energies.
    pub normalised: bool,
    pub writes_bytes: bool,
    /// Whether only the scores that the tensor kernel has marked are left to compute.
    pub mends: bool,
    /// What a score is multiplied by to become a byte.
    pub byte_scale: f32,
}
