//! What Rust passes to the kernel of radial profiles.

use crate::gpu::params::Image;
use crate::job::profile::Ellipse;

/// The most rings that a block takes. Their pixels in a row share a few sectors of memory.
pub const MOST_BLOCK_RINGS: u32 = 8;

/// The most threads in a block.
pub const PROFILE_THREADS: u32 = 512;

#[repr(C)]
pub struct ProfileParams {
    pub source: Image,
    pub ellipse: Ellipse,
    /// Whether a ring is every pixel up to the next ring, or only those where it crosses the rows.
    pub filled: bool,
    /// The output.
    pub rings: usize,
    pub ring_count: u32,
    /// A block takes 2 to this power of rings.
    pub ring_bits: u32,
}
