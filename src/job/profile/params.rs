//! The shape of a radial profile. The kernel gets this type through cbindgen.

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
