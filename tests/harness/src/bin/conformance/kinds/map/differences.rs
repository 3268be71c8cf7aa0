//! Where NPP is wrong. Each heading is a row of `docs/differences.md`.

use super::inputs::Element;
use super::integers::{ints, product};
use rnpp_catalog::Layout;
use rnpp_catalog::Type::*;
use rnpp_catalog::map::Row;
use rnpp_harness::call::Case;
use rnpp_harness::number::Number;

const OVERFLOW: &str = "elementwise integers that overflow on the way";
const SCALED_UP: &str = "integer results that are scaled up";
const BY_ZERO: &str = "integer division by zero";
const RANGE: &str = "overflow and underflow on the way";
const CANCELLATION: &str = "small results that cancel";

/// The heading that explains why NPP's value for `element` is ours plus `error`.
pub fn explain(row: &Row, element: &Element, error: f64) -> Option<&'static str> {
    if row.result.is_float() {
        of_float(row, element, error)
    } else {
        of_integer(row, element, error)
    }
}

/// Whether the end of a row shares a word with the start of the next. NPP's threads then race.
pub fn rows_share_words(row: &Row, case: &Case) -> bool {
    if row.layout != Some(Layout::C1) || !row.family.ends_with("Every") {
        return false;
    }
    let target = case.buffer("pSrcDst");
    let lead = target.placement.offset * target.pixel_bytes() % 4;
    target.pitch().is_multiple_of(4) && target.pitch() - target.row_bytes() < lead
}

fn of_integer(row: &Row, element: &Element, error: f64) -> Option<&'static str> {
    let Element { scale, part, .. } = *element;
    let ([x, y, z], value) = (element.sources.map(ints), ints(element.value));
    let has = |types| row.signature.name.contains(types);
    // Whether a value leaves a signed type of so many bits as it is scaled up or rounded.
    let leaves = |bits: u32, value: i128| match scale {
        ..=0 => value.abs() << -scale >= 1 << (bits - 1),
        _ => value.abs() + (1 << scale) >= 1 << (bits - 1),
    };
    let exact = || match row.family {
        "MulC" => product(x, value)[part],
        "Sqr" => product(x, x)[part],
        _ => product(x, y)[part] + z[part],
    };
    let (applies, heading) = match (row.family, row.result) {
        ("Mul", _) if has("16u16s") => (x[0] > 32767, "the unsigned source of nppsMul_16u16s_Sfs"),
        ("MulC", S64) => (scale != 0, "the scale factor of nppsMulC_64f64s_ISfs"),
        ("MulC", S16) if has("32f16s") => (scale < 0, SCALED_UP),
        ("Mul" | "MulC" | "Sqr", U8) => (scale == 0 && leaves(16, exact()), OVERFLOW),
        ("Mul" | "MulC" | "Sqr", S16C) => (leaves(32, exact()), OVERFLOW),
        ("Mul" | "MulC" | "AddProduct", S32 | S32C) => (leaves(64, exact()), OVERFLOW),
        ("Add", S64) => (leaves(if scale < 0 { 32 } else { 64 }, x[0] + y[0]), OVERFLOW),
        ("Threshold" | "Threshold_LT", S16C) => (error == -65535.0, OVERFLOW),
        ("Abs", S32) => (leaves(32, x[0]), OVERFLOW),
        ("Sqrt", S16C) => (scale < 0, SCALED_UP),
        ("Normalize", S16C) if element.parameter.value() == 0.0 => (scale != 0, BY_ZERO),
        ("Normalize", S16C) => (scale < 0, SCALED_UP),
        ("Div" | "DivC", S16C) => (scale == -16, OVERFLOW),
        ("Div", _) if has("_32s") && x[0] == 0 => (scale != 0 || has("32s16s"), BY_ZERO),
        ("Div", _) if has("_32s") => {
            let quotient = super::expected::scaled(y[0] as f64 / x[0] as f64, scale).abs();
            let doubtful = match scale {
                2.. => quotient % 2.0 == 1.0,
                _ => (quotient.fract() - 0.5).abs() < 1e-4,
            };
            (doubtful && error.abs() == 1.0, "quotients of 32s that are off by one")
        }
        _ => return None,
    };
    applies.then_some(heading)
}

fn of_float(row: &Row, element: &Element, error: f64) -> Option<&'static str> {
    let (limit, epsilon) = match row.result.part() {
        F32 => (2f64.powi(30), f32::EPSILON.into()),
        _ => (2f64.powi(250), f64::EPSILON),
    };
    let size = |[re, im]: [Number; 2]| re.value().abs().max(im.value().abs());
    let sizes = [element.sources[0], element.sources[1], element.value, [element.parameter; 2]];
    let extreme = sizes.map(size).iter().any(|&x| x > limit || x != 0.0 && x < 1.0 / limit);
    let (family, source) = (row.family, size(element.sources[0]));
    let squares = family.starts_with("Cauchy")
        || family == "Magnitude"
        || row.result.is_pair()
            && ["Div", "Sqrt", "Threshold"].iter().any(|start| family.starts_with(start));
    let lost = match family {
        "Sqrt" if row.result.is_pair() => 2.0 * (source * epsilon).sqrt(),
        "Cauchy" => 2.0 * epsilon,
        "CauchyDD2" => 4.0 * epsilon / (source.powi(2) + element.parameter.value().powi(2)),
        _ => 0.0,
    };
    if row.signature.name == "nppsLn_64f32f" {
        Some("nppsLn_64f32f")
    } else if row.signature.name.contains("32f32fc") {
        let other_part = element.sources[1][1 - element.part].value();
        (!other_part.is_finite()).then_some("infinities that cancel")
    } else if extreme && (squares || family == "Normalize") {
        Some(RANGE)
    } else {
        (error.abs() < lost).then_some(CANCELLATION)
    }
}
