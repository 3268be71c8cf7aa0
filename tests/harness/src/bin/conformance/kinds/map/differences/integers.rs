//! NPP's faults in the elementwise functions whose results are integers.

use super::super::expected::scaled;
use super::super::inputs::{self, Element};
use super::super::integers::{expect, ints, product};
use super::Disagreement;
use crate::subject::headings::*;
use rnpp_catalog::Type::*;
use rnpp_harness::number::{Number, range};

/// `value` as a signed integer of so many bits holds it.
fn wrapped(bits: u32, value: i128) -> i128 {
    value << (128 - bits) >> (128 - bits)
}

/// Scales `value` and rounds its ties to even, in a signed integer of so many bits.
fn scaled_in(bits: u32, value: i128, scale: i32) -> i128 {
    let value = wrapped(bits, value);
    match scale {
        ..=0 => wrapped(bits, value << -scale),
        _ => wrapped(bits, value + (1 << (scale - 1)) - 1 + (value >> scale & 1)) >> scale,
    }
}

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let Disagreement { row, element, .. } = *it;
    let Element { scale, part, .. } = element;
    let ([x, y, z], value) = (element.sources.map(ints), ints(element.value));
    let [ours, npp] = ints([it.ours, it.npp]);
    let has = |types| row.signature.name.contains(types);
    let (least, greatest) = range(row.result.part());
    let saturated = |value: i128| value.clamp((least as i64).into(), (greatest as i64).into());
    // The right result of a slightly different call.
    let right = |element| ints([expect(row, inputs::sources(row)[0].1, &element).best; 2])[0];
    let at_scale = |scale| right(Element { scale, ..element });
    let exact = || match row.family {
        "MulC" => product(x, value)[part],
        "Sqr" => product(x, x)[part],
        _ => product(x, y)[part] + z[part],
    };
    let (predicted, heading) = match (row.family, row.result) {
        ("Mul", _) if has("16u16s") => {
            let mut signed = element;
            signed.sources[0][0] = Number::Int((x[0] as i16).into());
            (right(signed), UNSIGNED_SOURCE)
        }
        ("MulC", S64) if scale < 0 => (wrapped(64, at_scale(0) << -scale), SCALE_OF_MULC),
        ("MulC", S64) if scale > 0 => {
            (wrapped(64, at_scale(0) + at_scale(0).signum()) >> scale, SCALE_OF_MULC)
        }
        ("MulC", S16) if has("32f16s") && scale < 0 => {
            (saturated(at_scale(0) << -scale), SCALED_UP)
        }
        ("Mul" | "MulC" | "Sqr", U8) if scale == 0 => (saturated(wrapped(16, exact())), OVERFLOW),
        // In 16sc the factor 2^16 is cut to 2^15, here and in quotients.
        ("Sqr", S16C) => (saturated(scaled_in(32, exact(), scale.max(-15))), OVERFLOW),
        ("Mul" | "MulC" | "AddProduct", S32 | S32C) => {
            (saturated(scaled_in(64, exact(), scale)), OVERFLOW)
        }
        ("Add", S64) => match wrapped(64, x[0] + y[0]) {
            sum @ 0.. if scale < 0 => {
                (((sum << -scale) as u64).min(i32::MAX as u64).into(), OVERFLOW)
            }
            sum => (wrapped(64, sum.signum() * scaled_in(64, sum.abs(), scale)), OVERFLOW),
        },
        // The part is rounded up past the greatest level.
        ("Threshold" | "Threshold_LT", S16C)
            if ours == 32767 && element.parameter.value() == 32767.0 =>
        {
            (-32768, OVERFLOW)
        }
        ("Abs", S32) => (wrapped(32, x[0].abs()), OVERFLOW),
        ("Sqrt", S16C) if scale < 0 => (0, SCALED_UP),
        ("Normalize", S16C) if element.parameter.value() == 0.0 => match scale {
            ..0 => (0, BY_ZERO),
            0 => return None,
            _ => (!ours, BY_ZERO),
        },
        ("Normalize", S16C) if scale < 0 => (saturated(at_scale(0) << -scale), SCALED_UP),
        ("Div" | "DivC", S16C) if scale == -16 => (at_scale(-15), OVERFLOW),
        ("Div", _) if has("_32s") && x[0] == 0 && (scale != 0 || has("32s16s")) => {
            let quotient = if (0..=1).contains(&y[0]) { 2 } else { 0 };
            (saturated(scaled_in(64, quotient, scale)), BY_ZERO)
        }
        ("Div", _) if has("_32s") => {
            let quotient = scaled(y[0] as f64 / x[0] as f64, scale).abs();
            let doubtful = match scale {
                2.. => quotient % 2.0 == 1.0,
                _ => (quotient.fract() - 0.5).abs() < 1e-4,
            };
            (doubtful.then_some(ours - ours.signum())?, OFF_BY_ONE)
        }
        _ => return None,
    };
    (npp == predicted).then_some(heading)
}
