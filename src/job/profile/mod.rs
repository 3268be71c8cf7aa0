//! The job of a radial profile.

mod params;

use super::Image;
pub use params::Ellipse;

pub struct Job {
    /// It may have no rows, and then every ring is empty.
    pub source: Image,
    pub ellipse: Ellipse,
    /// Whether a ring is every pixel up to the next ring, or only those where it crosses the rows.
    pub filled: bool,
    /// The address of the output.
    pub rings: usize,
    pub ring_count: u32,
}

impl Ellipse {
    /// `ratio` is its length over its width, and `angle` that of its long axis, clockwise from the
    /// vertical.
    pub fn new([x, y]: [f32; 2], ratio: f64, angle: f64) -> Ellipse {
        let (sin, cos) = angle.sin_cos();
        // The square of a point's radius is a x^2 + 2 b x y + c y^2, where a c - b^2 = 1 / ratio^2.
        let squeeze = 1.0 - 1.0 / (ratio * ratio);
        let (a, b) = (1.0 - squeeze * sin * sin, squeeze * sin * cos);
        Ellipse {
            x,
            y,
            slant: (-b / a) as f32,
            wide: (1.0 / a.sqrt()) as f32,
            tall: (ratio * a.sqrt()) as f32,
            flat: (1.0 / (ratio * a.sqrt())) as f32,
        }
    }
}
