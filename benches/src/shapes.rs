//! The inputs that each function is timed on.

use rnpp_catalog::{Domain, Reduction};

const VIDEO: [(u64, u64); 3] = [(640, 480), (1920, 1080), (3840, 2160)];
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

/// Where a plane's pixels lie, in bytes. `baselines.cu` has the same struct.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Rows {
    pub origin: u64,
    pub row_bytes: u64,
    pub step: u64,
    pub rows: u64,
}

/// The core functions are timed on every shape. The rest get a middling and a large one.
pub fn of(row: &Reduction, every_shape: bool) -> Vec<Shape> {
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
    // The large shape is the first whose pixels take 256 MiB.
    let power = 28
        - row
            .planes()
            .iter()
            .map(|(element, channels)| element.bytes() * channels)
            .sum::<usize>()
            .ilog2();
    match (row.domain(), every_shape || rnpp_harness::is_core(row)) {
        (Domain::Signal, true) => [10, 16, 20, 24, 28].map(signal).into(),
        (Domain::Signal, false) => vec![signal(20), signal(power)],
        (Domain::Image, true) => [VIDEO, OTHER_IMAGES]
            .concat()
            .into_iter()
            .flat_map(|size| [image(size, false), image(size, true)])
            .collect(),
        (Domain::Image, false) => {
            vec![
                image(VIDEO[1], false),
                image(VIDEO[1], true),
                image((1 << power.div_ceil(2), 1 << (power / 2)), false),
            ]
        }
    }
}

impl Shape {
    /// Where each plane of `row` lies in a buffer, and the buffer's size. Each plane starts `skew`
    /// pixels further from alignment than the one before.
    pub fn lay_out(&self, row: &Reduction, skew: u64) -> (Vec<Rows>, u64) {
        let mut end = 0;
        let plane = |((element, channels), index): ((rnpp_catalog::Type, usize), u64)| {
            let pixel_bytes = (element.bytes() * channels) as u64;
            let (row_bytes, offset) =
                (self.width * pixel_bytes, if self.padded { ROI_OFFSET * pixel_bytes } else { 0 });
            let step = if self.padded {
                (2 * offset + row_bytes).next_multiple_of(PITCH)
            } else {
                row_bytes
            };
            let moved = index * skew * pixel_bytes;
            let origin = end + offset + moved;
            end += (step * self.height + moved).next_multiple_of(PITCH);
            Rows { origin, row_bytes, step, rows: self.height }
        };
        (row.planes().into_iter().zip(0..).map(plane).collect(), end)
    }
}

impl Rows {
    /// As one row, if there is no padding.
    pub fn joined(self) -> Rows {
        if self.step == self.row_bytes {
            Rows { row_bytes: self.row_bytes * self.rows, rows: 1, ..self }
        } else {
            self
        }
    }
}
