//! What Rust passes to the kernel of radial profiles. The host backend takes the same.

/// Rings that a block takes. Their pixels in a row share a few sectors of memory.
pub const BLOCK_RINGS: u32 = 8;

pub const PROFILE_THREADS: u32 = 512;

/// The shape of the rings. At `dy` below the centre, ring `k` crosses a row at
/// `x + slant * dy ± wide * sqrt(k^2 - (flat * dy)^2)`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Ellipse {
    pub x: f32,
    pub y: f32,
    pub slant: f32,
    pub wide: f32,
    /// How far down ring 1 reaches, and one over that.
    pub tall: f32,
    pub flat: f32,
}

#[repr(C)]
pub struct ProfileParams {
    pub origin: usize,
    pub step: i64,
    pub width: i32,
    pub height: i32,
    pub ellipse: Ellipse,
    /// Whether a ring is every pixel up to the next ring, or only those where it crosses the rows.
    pub filled: bool,
    /// The output.
    pub rings: usize,
    pub ring_count: u32,
}
