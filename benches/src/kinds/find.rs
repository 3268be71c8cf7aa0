//! Finding a template, on the images of template matching, so that the two can be compared.

use super::{Timed, matching};
use crate::shape::Shape;
use rnpp_catalog::find::{self, Find};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case};

/// Every function has the first two of these shapes, and those of one channel have them all. A shape
/// asks for one match, unless it has `times`.
const USUAL: [&str; 9] = [
    "640x480 with 16x16",
    "1920x1080 with 64x64",
    "1920x1080 with 64x64 times 16",
    "1920x1080 with 256x256",
    "2048x2048 with 3x3",
    "2048x2048 with 16x16",
    "2048x2048 with 32x32",
    "512x512 with 256x256",
    "280x280 with 256x256",
];

fn case(row: &Find, shape: &Shape) -> Case {
    let count = if shape.has("times") { shape.batch } else { 1 };
    matching::inputs(&row.as_matching(), shape)
        .with_buffer("pMatches", Buffer::output(Type::F32, 1, [5 * count, 1]))
        .with_buffer("pDeviceBuffer", Buffer::scratch(find::query()))
        .with_int("nMatches", count as i64)
        .with_int("nMinDistance", shape.template[0] as i64)
        .with_element("nThreshold", Type::F32, &[f64::INFINITY])
}

fn timed(row: Find) -> Timed {
    let usual = &USUAL[..if row.layout == Layout::C1 { USUAL.len() } else { 2 }];
    let timed = Timed::new(row.signature(), usual, move |shape| case(&row, shape));
    Timed { extra: matching::EXTRA, share: 2, ..timed }
}

pub fn functions() -> Vec<Timed> {
    find::rows().into_iter().map(timed).collect()
}
