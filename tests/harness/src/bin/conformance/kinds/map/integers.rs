//! The definitions of the functions whose results are integers, as `docs/map.md` gives them.

use super::expected::{Expected, scaled, ulp};
use super::inputs::{Element, Pair, limits_from_above};
use rnpp_catalog::Type::{self, *};
use rnpp_catalog::map::Row;
use rnpp_harness::number::Number;

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Even,
    Away,
    Zero,
    /// To the nearest, with ties upwards.
    Up,
}
use Round::*;

/// A result's type, and the scale factor.
#[derive(Clone, Copy)]
struct Target(Type, i32);

impl Target {
    fn saturated(self, value: i128) -> Number {
        let count = 1i128 << (8 * self.0.bytes());
        let least = if self.0.is_unsigned() { 0 } else { -count / 2 };
        Number::Int(value.clamp(least, least + count - 1) as i64)
    }

    fn wrapped(self, value: i128) -> Expected {
        Expected::exactly(Number::decode(self.0, &value.to_le_bytes()[..self.0.bytes()]))
    }

    /// The scaled and rounded fraction, whose denominator is above 0.
    fn rounded(self, above: i128, below: i128, round: Round) -> i128 {
        let power = 1i128 << self.1.unsigned_abs().min(90);
        let (above, below) =
            if self.1 < 0 { (above.saturating_mul(power), below) } else { (above, below * power) };
        let (floor, twice_rest) = (above.div_euclid(below), 2 * above.rem_euclid(below));
        let rises = match round {
            Zero => above < 0 && twice_rest > 0,
            _ if twice_rest != below => twice_rest > below,
            Even => floor % 2 != 0,
            Away => above > 0,
            Up => true,
        };
        floor + i128::from(rises)
    }

    fn fraction(self, above: i128, below: i128, round: Round) -> Expected {
        Expected::exactly(self.saturated(self.rounded(above, below, round)))
    }

    fn whole(self, value: i128) -> Expected {
        self.fraction(value, 1, Even)
    }

    fn number(self, value: f64, round: Round) -> Number {
        let value = scaled(value, self.1);
        let whole = match round {
            Even => value.round_ties_even(),
            Away => value.round(),
            Zero => value,
            Up => (value + 0.5).floor(),
        };
        self.saturated(whole as i128)
    }

    fn real(self, value: f64, round: Round) -> Expected {
        Expected::exactly(self.number(value, round))
    }

    /// A function that is computed in the float type `precision`, to within 3 ulp.
    fn roughly(self, precision: Type, value: f64, round: Round) -> Expected {
        let value = Number::new(precision, value).value();
        let slack =
            if value.is_finite() && value != 0.0 { 3.0 * ulp(precision, value) } else { 0.0 };
        let range = [value - slack, value + slack].map(|end| self.number(end, round));
        Expected::between(self.number(value, round), range)
    }
}

pub fn ints(pair: Pair) -> [i128; 2] {
    pair.map(|number| (number.bits() as i64).into())
}

pub fn product([a, b]: [i128; 2], [c, d]: [i128; 2]) -> [i128; 2] {
    [a * c - b * d, a * d + b * c]
}

fn single(value: f64) -> f64 {
    (value as f32).into()
}

/// `a * b + c * d` in floats, where only the second product is rounded before the sum.
fn fused(a: i128, b: i128, c: i128, d: i128) -> f64 {
    single((a * b) as f64 + single((c * d) as f64))
}

fn modulus([re, im]: [i128; 2]) -> f64 {
    single(fused(re, re, im, im).sqrt())
}

/// `source` is the type of the first buffer that is read.
pub fn expect(row: &Row, source: Type, element: &Element) -> Expected {
    let Element { scale, part, .. } = *element;
    let (to, [x, y, z], value) =
        (Target(row.result.part(), scale), element.sources.map(ints), ints(element.value));
    let (a, b, c, real) = (x[part], y[part], value[part], element.sources[0][0].value());
    let mode = element.mode.map(|mode| [Even, Away, Zero].get(mode as usize).map_or(Away, |m| *m));
    let unscaled = |round| if scale == 0 { round } else { Even };
    let multiplied = |exact: i128| match to.0.bytes() {
        ..4 => to.real(single(exact as f64), Even),
        _ => to.whole(exact),
    };
    let shift = (c as u32).min(32);
    let precision = if to.0 == S64 { F64 } else { F32 };
    let argument = if to.0 == S64 { real } else { f64::from(a as f32) };
    match row.family {
        "Add" => to.whole(a + b),
        "AddC" => to.whole(a + c),
        "Sub" => to.whole(b - a),
        "SubC" => to.whole(a - c),
        "SubCRev" => to.whole(c - a),
        "Abs" => to.whole(a.abs()),
        "And" => to.wrapped(a & b),
        "AndC" => to.wrapped(a & c),
        "Or" => to.wrapped(a | b),
        "OrC" => to.wrapped(a | c),
        "Xor" => to.wrapped(a ^ b),
        "XorC" => to.wrapped(a ^ c),
        "Not" => to.wrapped(!a),
        "LShiftC" => to.wrapped(a << shift),
        "RShiftC" => to.wrapped(a >> shift),

        "MulC" | "MulC_Low" if source == F32 => match single(real * element.value[0].value()) {
            product if scale < 0 => to.real(product, Even),
            product => to.real(single(product + 0.5f64.copysign(product)).trunc(), Even),
        },
        "MulC" if source == S64 => match real * element.value[0].value() {
            product if product.is_nan() => Expected::exactly(Number::Int(i64::MIN)),
            product if scale == 0 => to.real(product + 0.5f64.copysign(product), Zero),
            product => to.real(product, Even),
        },
        "Mul" | "MulC" if source == S16C && scale != 0 => {
            let ([a, b], [c, d]) = match row.family {
                "MulC" => (x, value),
                _ if super::inputs::named(row, "pSrcDst").is_some() => (x, y),
                _ => (y, x),
            };
            to.real([fused(a, c, -b, d), fused(a, d, b, c)][part], Even)
        }
        "Mul" => multiplied(product(x, y)[part]),
        "MulC" => multiplied(product(x, value)[part]),
        "Mul_Low" => to.wrapped(Target(to.0, scale.max(-32)).rounded(a * b, 1, Even)),
        "Sqr" if source == S16C => to.whole(product(x, x)[part]),
        "Sqr" => multiplied(a * a),
        "AddProduct" => multiplied(a * b + z[0]),

        "Div" | "Div_Round" => quotient(to, source, [y, x], part, mode, row),
        "DivC" => quotient(to, source, [x, value], part, mode, row),
        "DivCRev" => quotient(to, source, [value, x], part, mode, row),
        "Normalize" => {
            let (difference, divisor) = ((a - c) as f64, element.parameter.value());
            let round = if source == S16C { Up } else { Away };
            match scale {
                0.. => to.real((difference / divisor).trunc(), round),
                _ => to.real(single(difference * single(1.0 / single(divisor))), Away),
            }
        }

        "Sqrt" if source == S16C => to.real(complex_root(x, scale)[part], Zero),
        "Sqrt" if a < 0 && (to.0 == S64 || source != to.0 && scale == 0) => {
            to.real(f64::NEG_INFINITY, Even)
        }
        "Sqrt" => to.real(Number::new(precision, argument.sqrt()).value(), unscaled(Away)),
        "Cubrt" => to.roughly(precision, argument.cbrt(), unscaled(Away)),
        "Exp" => {
            to.roughly(precision, argument.exp(), if to.0 == S64 { unscaled(Zero) } else { Even })
        }
        "Ln" if a < 0 && scale == 0 => to.real(f64::NEG_INFINITY, Even),
        "Ln" => to.roughly(precision, argument.ln(), unscaled(Away)),
        "10Log10" => to.roughly(precision, 10.0 * argument.log10(), unscaled(Zero)),

        "Convert" => match (source, mode) {
            (F64, _) if real.is_nan() && to.0 != S16 => to.real(f64::NEG_INFINITY, Even),
            (F32 | F64, Some(round)) => to.real(real, round),
            (S64, Some(Away)) => to.fraction(a, 1, Up),
            (_, Some(round)) => to.fraction(a, 1, round),
            _ => to.real(single(real), Away),
        },
        _ => complex_threshold(to, row, element),
    }
}

fn quotient(
    to: Target,
    source: Type,
    [above, below]: [[i128; 2]; 2],
    part: usize,
    mode: Option<Round>,
    row: &Row,
) -> Expected {
    let (scale, value) = (to.1, above[0] as f64 / below[0] as f64);
    if source == S16C {
        let ([a, b], [c, d]) = (above, below);
        if scale == 0 {
            return to.fraction(product(above, [c, -d])[part], (c * c + d * d).max(1), Zero);
        }
        let above = [fused(a, c, b, d), fused(b, c, -a, d)][part];
        return to.real(single(above / fused(c, c, d, d)), Even);
    }
    if row.signature.name.contains("_32s") {
        let truncates = scale > 2 || scale == 2 && value > 0.0 || scale == 0 && to.0 == S32;
        let round = if truncates { Zero } else { Even };
        return match below[0] {
            0 => to.real(value, round),
            divisor => to.fraction(above[0] * divisor.signum(), divisor.abs(), round),
        };
    }
    let unscaled = if source == U8 { Zero } else { Away };
    to.real(single(value), mode.unwrap_or(if scale == 0 { unscaled } else { Even }))
}

fn complex_root(z: [i128; 2], scale: i32) -> [f64; 2] {
    let (size, along) = (modulus(z), z[0].abs() as f64);
    let [larger, smaller] = [along, -along].map(|x| single((single(size + x) / 2.0).sqrt()));
    let smaller = if scale < 0 { single(z[1].abs() as f64 / (2.0 * larger)) } else { smaller };
    let [re, im] = if z[0] < 0 { [smaller, larger] } else { [larger, smaller] };
    [re, if z[1] < 0 { -im } else { im }]
}

fn complex_threshold(to: Target, row: &Row, element: &Element) -> Expected {
    assert!(row.family.starts_with("Threshold"), "the model lacks {}", row.family);
    let (z, level, part) = (ints(element.sources[0]), element.parameter.value(), element.part);
    let (size, above) = (modulus(z), limits_from_above(row, element));
    if size == 0.0 || size == level || (size > level) != above {
        return to.whole(z[part]);
    }
    if row.family.ends_with("Val") {
        return Expected::exactly(element.value[part]);
    }
    let limited = single(single(z[part] as f64 * level) / size);
    to.real(if (z[0] < 0) == above { limited.ceil() } else { limited.floor() }, Even)
}
