//! NPP's score for a batch's pair whose images have different steps.

use super::{model, planes};
use rnpp_catalog::quality::Metric;
use rnpp_harness::call::{Buffer, Contents};

/// The bytes that staging repeats around the rows of a source.
const PADDING: [u8; 5] = [0, 255, 255, 0, 0];

/// SSIM reads the second image with the first one's step. WMS-SSIM does so only to shrink it.
pub fn score(metric: Metric, pair: [&Buffer; 2], channel: usize) -> f64 {
    let misread = planes([pair[0], &with_step(pair[1], pair[0].pitch())], channel);
    let finest = model::finest_factor(&planes(pair, channel)) / model::finest_factor(&misread);
    model::score(metric, misread) * if metric == Metric::WmsSsim { finest } else { 1.0 }
}

/// The pixels that are read from `image` with a step that is shorter than its own.
fn with_step(image: &Buffer, step: usize) -> Buffer {
    let (pixels, row_bytes) = (image.values().bytes, image.row_bytes());
    let start = image.placement.offset * image.pixel_bytes();
    let byte = |at: usize| match (at / image.pitch(), at % image.pitch()) {
        (y, x) if x < row_bytes => pixels[y * row_bytes + x],
        _ => PADDING[(start + at) % PADDING.len()],
    };
    let bytes = (0..image.height).flat_map(|y| y * step..y * step + row_bytes).map(byte);
    Buffer { contents: Contents::Pixels(bytes.collect()), ..image.clone() }
}
