//! The inputs that each function is timed on.

use rnpp_catalog::{Domain, Reduction};

const SIGNAL_POWERS: [u32; 5] = [10, 16, 20, 24, 28];
pub const VIDEO: [(u64, u64); 3] = [(640, 480), (1920, 1080), (3840, 2160)];
const OTHER_IMAGES: [(u64, u64); 3] = [(16384, 16384), (16, 65535), (1_048_576, 4)];

/// A padded ROI starts this many pixels into rows whose step is a multiple of [`PITCH`].
const ROI_OFFSET: u64 = 5;
const PITCH: u64 = 256;

pub struct Shape {
    /// Such as `2^20`, `1920x1080` or `1920x1080 roi`.
    pub name: String,
    pub width: u64,
    pub height: u64,
    pub padded: bool,
}

/// Where a shape's pixels lie in a buffer, in bytes.
pub struct Footprint {
    pub offset: u64,
    pub row_bytes: u64,
    pub step: u64,
    /// From one buffer to the next.
    pub stride: u64,
}

pub fn of(row: &Reduction) -> Vec<Shape> {
    let signal = |power: u32| Shape {
        name: format!("2^{power}"),
        width: 1u64 << power,
        height: 1,
        padded: false,
    };
    let image = |(width, height), padded| Shape {
        name: format!("{width}x{height}{}", if padded { " roi" } else { "" }),
        width,
        height,
        padded,
    };
    match row.domain() {
        Domain::Signal => SIGNAL_POWERS.map(signal).into(),
        Domain::Image => [VIDEO, OTHER_IMAGES]
            .concat()
            .into_iter()
            .flat_map(|size| [image(size, false), image(size, true)])
            .collect(),
    }
}

impl Shape {
    pub fn footprint(&self, pixel_bytes: usize) -> Footprint {
        let row_bytes = self.width * pixel_bytes as u64;
        let offset = if self.padded { ROI_OFFSET * pixel_bytes as u64 } else { 0 };
        let step =
            if self.padded { (2 * offset + row_bytes).next_multiple_of(PITCH) } else { row_bytes };
        Footprint { offset, row_bytes, step, stride: (step * self.height).next_multiple_of(PITCH) }
    }
}
