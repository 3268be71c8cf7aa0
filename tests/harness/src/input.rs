//! What a call is given, and how that lies in memory.

use crate::number::{self, Number};
use rnpp_catalog::{Domain, Reduction, Type};

/// The values of a call, apart from any place in memory.
#[derive(Clone, Hash)]
pub struct Input {
    pub width: usize,
    pub height: usize,
    /// The source's pixels, row after row.
    pub pixels: Vec<u8>,
    pub scale_factor: i32,
}

impl Input {
    /// An image from its values in order, with a value for each part of a complex element.
    pub fn new(row: &Reduction, height: usize, values: &[f64]) -> Input {
        let pixels = number::encode(row.element().part(), values);
        Input { width: pixels.len() / row.pixel_bytes() / height, height, pixels, scale_factor: 0 }
    }

    /// The values in order, with one for each part of a complex element.
    pub fn values(&self, element: Type) -> impl Iterator<Item = Number> {
        let part = element.part();
        self.pixels.chunks(part.bytes()).map(move |bytes| Number::decode(part, bytes))
    }
}

/// How an input lies in its block. Distances count the smallest unit that NPP accepts.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Placement {
    /// Before the first row.
    pub offset: usize,
    /// After each row but the last.
    pub padding: usize,
    pub bottom_up: bool,
}

/// The bytes of a block, which ends with the last pixel.
pub struct Plane {
    pub bytes: Vec<u8>,
    /// Where the first pixel is.
    pub origin: usize,
    pub step: i32,
}

/// What a source's address and step must be a multiple of.
pub fn unit(row: &Reduction) -> usize {
    if row.layout.channels() == 4 { row.pixel_bytes() } else { row.element().bytes() }
}

impl Plane {
    pub fn new(row: &Reduction, input: &Input, placement: Placement) -> Plane {
        let row_bytes = input.width * row.pixel_bytes();
        let (start, step) =
            (placement.offset * unit(row), row_bytes + placement.padding * unit(row));
        let last = start + (input.height - 1) * step;
        // Around the ROI lie both ends of the type, so that a stray read changes the result.
        let part = row.element().part();
        let (least, greatest) = number::range(part);
        let poison = number::encode(part, &[least, greatest, greatest, least, least]);
        let mut bytes = poison.repeat((last + row_bytes).div_ceil(poison.len()));
        bytes.truncate(last + row_bytes);

        let bottom_up = placement.bottom_up && row.domain() == Domain::Image;
        for (y, pixels) in input.pixels.chunks(row_bytes).enumerate() {
            let at = if bottom_up { last - y * step } else { start + y * step };
            bytes[at..at + row_bytes].copy_from_slice(pixels);
        }
        let (origin, step) = if bottom_up { (last, -(step as i32)) } else { (start, step as i32) };
        Plane { bytes, origin, step }
    }
}
