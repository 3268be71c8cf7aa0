//! What a call is given, and how that lies in memory.

use crate::number::{self, Number};
use rnpp_catalog::{Domain, Reduction, Type};

/// The values of a call, apart from any place in memory.
#[derive(Clone, Default)]
pub struct Input {
    pub width: usize,
    pub height: usize,
    /// The pixels of each source and then of the mask, row after row.
    pub planes: Vec<Vec<u8>>,
    pub scalars: Scalars,
}

/// The other arguments. A function takes those that it has.
#[derive(Clone, Copy, Debug)]
pub struct Scalars {
    pub scale_factor: i32,
    /// The channel of interest, from 1.
    pub channel: i32,
    /// The lower and the upper end of each channel's range.
    pub bounds: [[f64; 4]; 2],
    pub crossing_type: i32,
}

impl Default for Scalars {
    fn default() -> Self {
        Scalars { scale_factor: 0, channel: 1, bounds: [[0.25; 4], [100.0; 4]], crossing_type: 0 }
    }
}

impl Input {
    /// From each plane's values in order, with one for each part of a complex element.
    pub fn new(row: &Reduction, height: usize, values: &[&[f64]]) -> Input {
        let encode =
            |((element, _), values): ((Type, _), &&[f64])| number::encode(element.part(), values);
        let planes: Vec<_> = row.planes().into_iter().zip(values).map(encode).collect();
        Input {
            width: planes[0].len() / row.pixel_bytes() / height,
            height,
            planes,
            ..Input::default()
        }
    }

    /// The values of all sources.
    pub fn values<'a>(&'a self, row: &'a Reduction) -> impl Iterator<Item = Number> + 'a {
        row.sources().map(Type::part).zip(&self.planes).flat_map(|(part, bytes)| {
            bytes.chunks(part.bytes()).map(move |bytes| Number::decode(part, bytes))
        })
    }
}

/// How an input lies in its blocks, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Before the first row.
    pub offset: usize,
    /// After each row but the last.
    pub padding: usize,
    /// Each further plane has this much more offset than the one before, and half as much more
    /// padding.
    pub skew: usize,
    pub bottom_up: bool,
}

/// The bytes of a block, which ends with the last pixel.
#[derive(Clone)]
pub struct Plane {
    pub bytes: Vec<u8>,
    /// Where the first pixel is.
    pub origin: usize,
    pub step: i32,
}

impl Plane {
    /// The plane of `input` with this index.
    pub fn new(row: &Reduction, input: &Input, index: usize, placement: Placement) -> Plane {
        let (element, channels) = row.planes()[index];
        let (size, skew) = (element.bytes() * channels, index * placement.skew);
        let row_bytes = input.width * size;
        let (start, step) =
            ((placement.offset + skew) * size, row_bytes + (placement.padding + skew / 2) * size);
        let last = start + (input.height - 1) * step;
        // Around the ROI lie both ends of the type, so that a stray read changes the result.
        let (least, greatest) = number::range(element.part());
        let poison = number::encode(element.part(), &[least, greatest, greatest, least, least]);
        let mut bytes = poison.repeat((last + row_bytes).div_ceil(poison.len()));
        bytes.truncate(last + row_bytes);

        let bottom_up = placement.bottom_up && row.domain() == Domain::Image;
        for (y, pixels) in input.planes[index].chunks(row_bytes).enumerate() {
            let at = if bottom_up { last - y * step } else { start + y * step };
            bytes[at..at + row_bytes].copy_from_slice(pixels);
        }
        let (origin, step) = if bottom_up { (last, -(step as i32)) } else { (start, step as i32) };
        Plane { bytes, origin, step }
    }
}
