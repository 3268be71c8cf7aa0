//! What Rust passes to the matching kernels.

use crate::gpu::params::Image;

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
    /// The template's area, and one over it.
    pub area: f64,
    pub per_pixel: f64,
    /// A flat window with a greater sum has the coefficient 0.
    pub most_exact_sum: f64,
    /// A bound on the roundings that a term of a tile's sum passes through.
    pub longest_sum: f32,
    /// Whether a sum of products is divided by the energies.
    pub normalised: bool,
    pub writes_bytes: bool,
    /// What a score is multiplied by to become a byte.
    pub byte_scale: f32,
}
