//! Template matching, on a photograph with a template cut from it.

use super::Timed;
use crate::shape::Shape;
use rnpp_catalog::matching::{self, Border, Matching, Measure};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::{number, photograph};

/// Every function has the first of these shapes, and the common `Valid` functions have them all.
const USUAL: [&str; 9] = [
    "640x480 with 16x16",
    "2048x2048 with 3x3",
    "2048x2048 with 8x8",
    "2048x2048 with 16x16",
    "2048x2048 with 32x32",
    "1024x1024 with 64x64",
    "512x512 with 256x256",
    "280x280 with 256x256",
    "256x256 with 3x3",
];

/// NPP takes so long on these that only `Valid_NormLevel` of one channel has them.
const LARGE_TEMPLATES: [&str; 3] =
    ["1920x1080 with 64x64", "1920x1080 with 256x256", "1920x1080 with 512x512"];
const WHOLE_TEMPLATES: [&str; 3] =
    ["1920x1080 with 64x64 whole", "1920x1080 with 256x256 whole", "1920x1080 with 512x512 whole"];

pub const EXTRA: &[&str] = &[
    "1x1 with 1x1",
    "8x8 with 3x3",
    "33x31 roi with 5x7",
    "64x64 with 16x16",
    "40x40 with 40x40",
    "640x480 with 1x1",
    "641x479 roi with 2x2",
    "1279x719 roi with 5x5",
    "640x480 with 101x1",
    "640x480 with 1x101",
    "640x480 with 200x3",
    "640x480 with 3x200",
    "16x8191 roi with 4x4",
    "8192x12 with 9x9",
    "321x241 roi with 47x33",
];

/// The source repeats this many rows of the photograph.
const PATTERN_ROWS: usize = 64;

/// A case with only the source and the template.
pub fn inputs(row: &Matching, shape @ &Shape { size, template, .. }: &Shape) -> Case {
    // Floats that hold whole numbers take fewer products on the tensor cores than others do.
    let unit = if row.element.is_float() && !shape.has("whole") { 1.0 / 255.0 } else { 1.0 };
    let channels = row.layout.channels();
    let image = |corner, size: [usize; 2], rows| {
        let bytes = photograph::region(corner, [size[0], rows], channels);
        let least = if row.element == Type::S8 { -128.0 } else { 0.0 };
        let values: Vec<_> = bytes.into_iter().map(|byte| least + f64::from(byte) * unit).collect();
        Buffer::source(row.element, channels, size, number::encode(row.element, &values))
    };
    Case::default()
        .with_image("Src", image([0, 200], size, size[1].min(PATTERN_ROWS)))
        .with_image("Tpl", image([300, 200], template, template[1]))
        .with_size("oSrcRoiSize", size[0], size[1])
        .with_size("oTplRoiSize", template[0], template[1])
}

fn case(row: &Matching, shape @ &Shape { size, template, .. }: &Shape) -> Case {
    let windows = |axis: usize| row.border.windows(size[axis] as i64, template[axis] as i64);
    let (scores, channels) =
        ([0, 1].map(|axis| windows(axis).max(1) as usize), row.layout.channels());
    let case = inputs(row, shape)
        .with_image("Dst", Buffer::output(row.score, channels, scores))
        .with_size("oSizeROI", size[0], size[1])
        .with_int("nSizeofDstData", row.score.bytes() as i64)
        .with_int("nSrcChannels", channels as i64)
        .with_int("nScaleFactor", 0);
    row.scratch().fold(case, |case, (name, query)| case.with_buffer(name, Buffer::scratch(query)))
}

/// `Full`, `Same` and `Valid` share their kernels, so `Valid` gets the most shapes and represents
/// the others.
fn timed(row: Matching) -> Timed {
    let stands_for_all = row.border == Border::Valid && row.layout == Layout::C1;
    let is_common =
        stands_for_all && matches!((row.element, row.score), (Type::U8 | Type::F32, Type::F32));
    let mut usual = USUAL[..if is_common { USUAL.len() } else { 1 }].to_vec();
    let is_level = row.measure == Measure::Coefficient && !row.advanced && row.score == Type::F32;
    if stands_for_all && is_level && row.element != Type::S8 {
        usual.extend(LARGE_TEMPLATES);
        usual.extend(WHOLE_TEMPLATES.iter().filter(|_| row.element == Type::F32));
    }
    let timed = Timed::new(row.signature(), &usual, move |shape| case(&row, shape));
    Timed { extra: EXTRA, share: if is_common { EXTRA.len() } else { 2 }, ..timed }
}

pub fn functions() -> Vec<Timed> {
    matching::rows().into_iter().map(timed).collect()
}
