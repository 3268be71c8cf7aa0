//! Template matching, on a photograph with a template cut from it.

use super::{Shapes, Timed};
use rnpp_catalog::matching::{self, Border, Matching};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::{number, photograph};

/// The side lengths of the square source and the square template. NPP takes too long with larger
/// sizes.
const SHAPES: [[usize; 2]; 8] =
    [[2048, 32], [2048, 3], [2048, 8], [2048, 16], [1024, 64], [512, 256], [280, 256], [256, 3]];

/// The source repeats this many rows of the photograph.
const PATTERN_ROWS: usize = 64;

fn case(row: &Matching, [width, height]: [usize; 2], template: usize) -> Case {
    let channels = row.layout.channels();
    let image = |corner, size: [usize; 2], rows| {
        let bytes = photograph::region(corner, [size[0], rows], channels);
        let least = if row.element == Type::S8 { -128.0 } else { 0.0 };
        let values: Vec<_> = bytes.into_iter().map(|byte| least + f64::from(byte)).collect();
        Buffer::source(row.element, channels, size, number::encode(row.element, &values))
    };
    let scores =
        [width, height].map(|side| row.border.windows(side as i64, template as i64) as usize);
    let case = Case::new(format!("{width}x{height} with {template}x{template}"))
        .with_image("Src", image([0, 200], [width, height], PATTERN_ROWS))
        .with_image("Tpl", image([300, 200], [template; 2], template))
        .with_image("Dst", Buffer::output(row.score, channels, scores))
        .with_size("oSrcRoiSize", width, height)
        .with_size("oTplRoiSize", template, template)
        .with_size("oSizeROI", width, height)
        .with_int("nSizeofDstData", row.score.bytes() as i64)
        .with_int("nSrcChannels", channels as i64)
        .with_int("nScaleFactor", 0);
    row.scratch().fold(case, |case, (name, query)| case.with_buffer(name, Buffer::scratch(query)))
}

/// Returns how many of `SHAPES` a function is timed on by default. `Full`, `Same` and `Valid` share
/// their kernels, so `Valid` gets the most shapes and represents the others.
fn usual_shapes(row: &Matching) -> usize {
    let common = row.layout == Layout::C1
        && matches!((row.element, row.score), (Type::U8 | Type::F32, Type::F32));
    match (row.border == Border::Valid, common) {
        (true, true) => SHAPES.len(),
        (false, false) => 0,
        _ => 2,
    }
}

pub fn functions() -> Vec<Timed> {
    let timed = |row: Matching| {
        Timed::new(row.signature(), move |shapes| {
            let count = match shapes {
                Shapes::Usual => usual_shapes(&row),
                Shapes::Every => SHAPES.len(),
                Shapes::Only(size) => return vec![case(&row, size, 32)],
            };
            SHAPES[..count]
                .iter()
                .map(|&[side, template]| case(&row, [side; 2], template))
                .collect()
        })
    };
    matching::rows().into_iter().map(timed).collect()
}
